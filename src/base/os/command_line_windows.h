/* Builds a Windows command line from an argv, quoted so that each argument arrives unchanged. */
#pragma once

#include "base/error.h"
#include "base/strbuf.h"
#include "base/strv.h"

struct command_line {
	char *program;
	struct strbuf text;
};

/* Searches the PATH of `env`. A name with a slash is looked up in `folder` instead, which may be NULL. */
must_check int command_line_init(struct command_line *line, const char *const *argv, const struct strv *env,
				 const char *folder, struct error *err);
void command_line_clear(struct command_line *line);
