#include "base/error.h"

#include <errno.h>
#include <stdarg.h>

#define FORMAT_INTO(buffer, format)                                                                          \
	do {                                                                                                 \
		va_list args;                                                                                \
		va_start(args, format);                                                                      \
		vsnprintf(buffer, sizeof(buffer), format, args);                                             \
		va_end(args);                                                                                \
	} while (0)

static void append_cause(struct error *err, const char *cause)
{
	size_t len = strlen(err->message);

	snprintf(err->message + len, sizeof(err->message) - len, ": %s", cause);
}

int error_set(struct error *err, const char *format, ...)
{
	*err = (struct error){.kind = ERROR_FAILED};
	FORMAT_INTO(err->message, format);
	return -1;
}

int error_of(struct error *err, enum error_kind kind, const char *format, ...)
{
	*err = (struct error){.kind = kind};
	FORMAT_INTO(err->message, format);
	return -1;
}

int error_from_errno(struct error *err, const char *format, ...)
{
	int errnum = errno;

	*err = (struct error){.kind = errnum == ENOENT ? ERROR_MISSING : ERROR_FAILED, .errnum = errnum};
	FORMAT_INTO(err->message, format);
	append_cause(err, strerror(errnum));
	if (errnum == ENOSPC || errnum == EDQUOT)
		error_hint(err, "free some space ('cudaenv gc' may help) and run the command again");
	return -1;
}

int error_wrap(struct error *err, const char *format, ...)
{
	auto_free char *cause = xstrdup(err->message);

	FORMAT_INTO(err->message, format);
	append_cause(err, cause);
	return -1;
}

int error_hint(struct error *err, const char *format, ...)
{
	FORMAT_INTO(err->hint, format);
	return -1;
}

int error_suggest(struct error *err, const char *format, ...)
{
	FORMAT_INTO(err->command, format);
	return error_hint(err, "run '%s'", err->command);
}

int error_exit_status(const struct error *err)
{
	switch (err->kind) {
	case ERROR_USAGE:
		return 2;
	case ERROR_CHECK:
		return 3;
	case ERROR_NOT_EXECUTABLE:
		return 126;
	case ERROR_NO_COMMAND:
		return 127;
	default:
		return 1;
	}
}
