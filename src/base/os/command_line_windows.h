/* From an argv to the one line that Windows gives a program, so that each word arrives as it is. */
#pragma once

#include "base/error.h"
#include "base/strbuf.h"
#include "base/strv.h"

struct command_line {
	char *program;
	struct strbuf text;
};

/* Looks on the PATH of `env`, and in `folder`, which may be NULL, only for a name with a slash. */
must_check int command_line_init(struct command_line *line, const char *const *argv, const struct strv *env,
				 const char *folder, struct error *err);
void command_line_clear(struct command_line *line);
