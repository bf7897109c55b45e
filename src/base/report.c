#include "base/report.h"

#include <stdarg.h>

void report(struct reporter *reporter, const char *format, ...)
{
	char text[4096];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	reporter->note(reporter, text);
}
