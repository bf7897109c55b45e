/*
 * One step of the prompt hook: bring the shell's environment in line with the selected version.
 *
 * The shell keeps a memo for the hook in a variable that it does not export. It holds the last
 * message, so that each is given once, and the list entries that the hook has added, since
 * virtualenv and direnv put back old copies of PATH in which those live on.
 */
#pragma once

#include "select/roots.h"
#include "shell/shell.h"

#define HOOK_MEMO "_cudaenv_memo"

struct hook {
	struct strbuf code;
	struct strv messages; /* for the user; only what is new */
};

/* With `to_front`, and at the first step (an empty `memo`), the prefix goes first even if it is active. */
void hook_step(struct hook *hook, const struct roots *roots, enum shell shell, const char *memo,
	       bool to_front);
void hook_clear(struct hook *hook);
