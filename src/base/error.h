/*
 * The one error idiom: a function that can fail returns 0 or -1 and takes `struct error *` last.
 * The place of failure fills it, callers may add context, and main prints it once.
 * Every function here returns -1, so that it can be the operand of `return`.
 */
#pragma once

#include "base/memory.h"

enum error_kind {
	ERROR_FAILED,
	ERROR_USAGE,       /* exit status 2 */
	ERROR_CHECK,       /* exit status 3 */
	ERROR_MISSING,     /* what was asked for does not exist */
	ERROR_UNREACHABLE, /* a source gave no answer at all; the next may be tried */
	ERROR_REFUSED,     /* a source answered, and would not say what it has */
	ERROR_CORRUPT,
	ERROR_TOO_NEW, /* a file was written by a newer cudaenv */
	ERROR_INTERRUPTED,
	ERROR_NOT_EXECUTABLE, /* exit status 126 */
	ERROR_NO_COMMAND,     /* exit status 127 */
};

struct error {
	enum error_kind kind;
	int errnum;
	char message[2048];
	char hint[1024];
	char command[1024]; /* the command that the hint recommends, if it has one */
};

int error_set(struct error *err, const char *format, ...) printf_like(2);
int error_of(struct error *err, enum error_kind kind, const char *format, ...) printf_like(3);
/* Appends the text of errno. ENOENT gives ERROR_MISSING. */
int error_from_errno(struct error *err, const char *format, ...) printf_like(2);
/* Puts context before the message. */
int error_wrap(struct error *err, const char *format, ...) printf_like(2);
/* Says what to do next. */
int error_hint(struct error *err, const char *format, ...) printf_like(2);
/* Says that this command fixes it. A later error_hint may give more words for the same command. */
int error_suggest(struct error *err, const char *format, ...) printf_like(2);
int error_exit_status(const struct error *err);
