/*
 * Generates shell code. Values are computed here and printed as quoted literals, so the shell never
 * interprets them.
 */
#pragma once

#include "base/error.h"
#include "base/strbuf.h"
#include "base/strv.h"

enum shell {
	SHELL_SH,
	SHELL_BASH,
	SHELL_ZSH,
	SHELL_FISH,
	SHELL_TCSH,
	SHELL_POWERSHELL,
	SHELL_CMD, /* not code, but lines NAME=value for `for /f` to set */
};

/* Takes a name or a path such as /bin/bash. */
must_check int shell_parse(const char *name, enum shell *shell, struct error *err);
void shell_quote(struct strbuf *out, enum shell shell, const char *text);
/* NULL unsets. */
void shell_export(struct strbuf *out, enum shell shell, const char *name, const char *value);
/* Adds the names of the variables in which `env` differs from this process's environment. */
void shell_list_changes(struct strv *names, const struct strv *env);

/* Adds `text`, which may be NULL, to a hash that starts at 0. It only tells whether something has changed. */
uint32_t shell_hash(uint32_t hash, const char *text);

/* Commands for the user to paste are written for this system's usual shell. */
extern const struct shell_idioms {
	const char *usual;
	const char *init, *apply; /* the commands that set up the hook, and that apply the selection once */
} shell_idioms;

/* Quotes a word for the shell, only if that is necessary. */
char *shell_word(const char *text);
/* The command that gives each of the variables that value; NULL unsets. */
char *shell_setting(const char *const *names, const char *value);
