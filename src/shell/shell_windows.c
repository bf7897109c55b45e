/* Commands for the user to paste, in PowerShell syntax. */
#include "base/text.h"
#include "shell/shell.h"

const struct shell_idioms shell_idioms = {
	.usual = "powershell",
	.init = "cudaenv init powershell | Out-String | Invoke-Expression",
	.apply = "cudaenv env | Out-String | Invoke-Expression",
};

char *shell_word(const char *text)
{
	struct strbuf word = {0};

	if (text_is_word(text, "/\\._+-:="))
		return xstrdup(text);
	shell_quote(&word, SHELL_POWERSHELL, text);
	return strbuf_detach(&word);
}

char *shell_setting(const char *const *names, const char *value)
{
	auto_free char *spelt = os_spelling(value);
	struct strbuf command = {0};

	for (; *names; names++)
		strbuf_printf(&command, "$env:%s = ", *names);
	if (spelt)
		shell_quote(&command, SHELL_POWERSHELL, spelt);
	else
		strbuf_puts(&command, "$null");
	return strbuf_detach(&command);
}
