#include "ui/print.h"
#include "base/strbuf.h"
#include "base/text.h"

#include <stdarg.h>
#include <sys/param.h>

int print_width(FILE *out)
{
	return os_terminal_width(fileno(out));
}

void print_wrapped(FILE *out, const char *label, int indent, const char *text)
{
	auto_free char *safe_label = text_printable(label);
	auto_free char *safe_text = text_printable(text);
	size_t width = (size_t)print_width(out), column = strlen(safe_label);
	scoped(strbuf) lines = {0};

	strbuf_puts(&lines, safe_label);
	for (const char *word = safe_text; *word;) {
		size_t len = 1 + strcspn(word + 1, " ");

		if (width && *word == ' ' && column + len >= width) {
			strbuf_printf(&lines, "\n%*s", indent, "");
			column = (size_t)indent;
			word++;
			len--;
		}
		strbuf_add(&lines, word, len);
		column += len;
		word += len;
	}
	fprintf(out, "%s\n", lines.data);
}

void print_line(FILE *out, const char *format, ...)
{
	auto_free char *text = NULL;
	va_list args;

	va_start(args, format);
	int len = vasprintf(&text, format, args);
	va_end(args);
	if (len < 0)
		abort();

	auto_free char *safe = text_printable(text);

	fprintf(out, "%s\n", safe);
}

void print_note(const char *format, ...)
{
	char text[4096];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	fflush(stdout);
	print_wrapped(stderr, "", 2, text);
}

void print_table(const struct strv *cells, size_t columns)
{
	auto_free size_t *widths = xcalloc(columns, sizeof(*widths));

	for (size_t i = 0; i < cells->len; i++)
		widths[i % columns] = MAX(widths[i % columns], strlen(cells->items[i]));
	for (size_t row = 0; row < cells->len; row += columns) {
		scoped(strbuf) line = {0};

		for (size_t i = 0; i < columns; i++)
			strbuf_printf(&line, "%-*s  ", (int)widths[i], cells->items[row + i]);
		text_trim(line.data);
		print_line(stdout, "%s", line.data);
	}
}
