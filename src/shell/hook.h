/*
 * One step of the prompt hook: bring the shell's environment in line with the selected version.
 *
 * The shell keeps a memo for the hook in a variable that it does not export. It holds the last message, so
 * that each is shown only once. It also holds the list entries that the hook has added, because virtualenv
 * and direnv restore old copies of PATH that still contain them.
 */
#pragma once

#include "base/report.h"
#include "select/roots.h"
#include "shell/shell.h"

#define HOOK_MEMO "_cudaenv_memo"

enum hook_cause {
	HOOK_PROMPT,
	HOOK_CHECK,     /* only sets `is_idle` */
	HOOK_USE,       /* the prefix goes first on the paths even if it is active, as at the first step */
	HOOK_SCRIPT_CD, /* a folder with no pin changes nothing */
};

struct hook {
	struct reporter reporter; /* adds to `messages` */
	struct strbuf code;
	struct strv messages; /* for the user; only what is new */
	bool is_idle;         /* a step at a prompt would do nothing */
};

/* `memo` is empty at the first step. */
void hook_step(struct hook *hook, const struct roots *roots, enum shell shell, const char *memo,
	       enum hook_cause cause);
void hook_clear(struct hook *hook);
