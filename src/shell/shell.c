#include "shell/shell.h"
#include "base/environ.h"
#include "base/path.h"
#include "base/text.h"

int shell_parse(const char *name, enum shell *shell, struct error *err)
{
	static const char *const names[] = {[SHELL_SH] = "sh dash ksh ash posix",
					    [SHELL_BASH] = "bash",
					    [SHELL_ZSH] = "zsh",
					    [SHELL_FISH] = "fish",
					    [SHELL_TCSH] = "tcsh csh",
					    [SHELL_POWERSHELL] = "powershell pwsh",
					    [SHELL_CMD] = "cmd"};

	for (size_t i = 0; i < COUNT(names); i++)
		if (text_matches(path_name(name), names[i])) {
			*shell = (enum shell)i;
			return 0;
		}
	error_of(err, ERROR_USAGE, "unknown shell '%s'", name);
	return error_hint(err, "the shells are bash, zsh, fish, sh, tcsh, powershell and cmd");
}

/*
 * Uses only ASCII, because PowerShell treats curly quotes as quotes, and decodes our output with the
 * console's encoding.
 */
static void quote_for_powershell(struct strbuf *out, const char *text)
{
	strbuf_puts(out, "\"");
	while (*text) {
		uint32_t code = text_next_character(&text);

		if (code < ' ' || code > '~')
			strbuf_printf(out, "`u{%x}", code);
		else
			strbuf_printf(out, strchr("`$\"", (int)code) ? "`%c" : "%c", code);
	}
	strbuf_puts(out, "\"");
}

void shell_quote(struct strbuf *out, enum shell shell, const char *text)
{
	if (shell == SHELL_POWERSHELL) {
		quote_for_powershell(out, text);
		return;
	}
	strbuf_puts(out, "'");
	for (const char *c = text; *c; c++)
		if (shell == SHELL_FISH && strchr("'\\", *c))
			strbuf_printf(out, "\\%c", *c);
		else if (*c == '\'' || (shell == SHELL_TCSH && strchr("!\\", *c)))
			strbuf_printf(out, "'\\%c'", *c);
		else
			strbuf_add(out, c, 1);
	strbuf_puts(out, "'");
}

void shell_export(struct strbuf *out, enum shell shell, const char *name, const char *value)
{
	if (shell == SHELL_CMD) {
		strbuf_printf(out, "%s=%s\n", name, value ?: "");
		return;
	}
	if (shell == SHELL_POWERSHELL)
		strbuf_printf(out, value ? "$env:%s = " : "$env:%s = $null", name);
	else if (shell == SHELL_FISH)
		strbuf_printf(out, value ? "set -gx %s " : "set -e -g %s", name);
	else if (shell == SHELL_TCSH)
		strbuf_printf(out, value ? "setenv %s " : "unsetenv %s", name);
	else
		strbuf_printf(out, value ? "export %s=" : "unset %s", name);
	if (value)
		shell_quote(out, shell, value);
	strbuf_puts(out, ";\n");
}

static void add_differing(struct strv *names, const struct strv *one, const struct strv *other)
{
	vec_each (entry, one) {
		auto_free char *name =
			strv_has(other, *entry) ? NULL : xstrndup(*entry, strcspn(*entry, "="));

		if (name && text_is_word(name, "_"))
			strv_add_unique(names, name);
	}
}

void shell_list_changes(struct strv *names, const struct strv *env)
{
	scoped(strv) own = {0};

	environ_init(&own);
	add_differing(names, env, &own);
	add_differing(names, &own, env);
}

uint32_t shell_hash(uint32_t hash, const char *text)
{
	hash ^= 2166136261U;
	for (const char *c = text ?: ""; *c; c++)
		hash = (hash ^ (unsigned char)*c) * 16777619U;
	return hash;
}
