/* Commands for the user to paste, in sh syntax. */
#include "base/text.h"
#include "shell/shell.h"

const struct shell_idioms shell_idioms = {
	.usual = "sh",
	.init = "eval \"$(cudaenv init bash)\"",
	.apply = "eval \"$(cudaenv env)\"",
};

char *shell_word(const char *text)
{
	struct strbuf word = {0};

	if (text_is_word(text, "/._+-:=,@"))
		return xstrdup(text);
	shell_quote(&word, SHELL_SH, text);
	return strbuf_detach(&word);
}

char *shell_setting(const char *const *names, const char *value)
{
	auto_free char *quoted = value ? shell_word(value) : NULL;
	struct strbuf command = {0};

	strbuf_puts(&command, value ? "export" : "unset");
	for (; *names; names++)
		strbuf_printf(&command, " %s%s%s", *names, value ? "=" : "", quoted ?: "");
	return strbuf_detach(&command);
}
