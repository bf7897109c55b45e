/* `init` and `completions`: print the shell code in share/, with this program's paths filled in. */
#include "base/data.h"
#include "base/path.h"
#include "base/text.h"
#include "cmd/commands.h"
#include "select/program.h"
#include "shell/shell.h"

static const struct {
	const char *function, *hook, *completion; /* files of share/ */
} scripts[] = {
	[SHELL_SH] = {"init.sh", NULL, NULL},
	[SHELL_BASH] = {"init.sh", "init.bash", "complete.bash"},
	[SHELL_ZSH] = {"init.sh", "init.zsh", "complete.zsh"},
	[SHELL_FISH] = {"init.fish", NULL, "complete.fish"},
	[SHELL_TCSH] = {"init.tcsh", NULL, NULL},
	[SHELL_POWERSHELL] = {"init.ps1", NULL, "complete.ps1"},
	[SHELL_CMD] = {NULL, NULL, NULL},
};

static void print_script(const char *name, enum shell shell, const char *program)
{
	auto_free char *text = name ? data_text(name) : NULL;
	auto_free char *shim = program_installed_shim();
	scoped(strbuf) out = {0};

	for (const char *at = text ?: ""; *at;) {
		const char *rest = text_after(at, "@CUDAENV@") ?: text_after(at, "@SHIM@");

		if (rest)
			shell_quote(&out, shell, at[1] == 'C' ? program : shim);
		else
			strbuf_add(&out, at, 1);
		at = rest ?: at + 1;
	}
	fputs(strbuf_text(&out), stdout);
}

static int run_init(struct call *call, struct error *err)
{
	auto_free char *self = path_of_self();
	enum shell shell;

	if (shell_parse(call_word(call), &shell, err) < 0)
		return -1;
	if (shell == SHELL_CMD)
		return error_of(err, ERROR_USAGE,
				"cmd has no functions and no prompt hook; there, run: cudaenv-use VERSION");
	print_script(scripts[shell].function, shell, self);
	print_script(scripts[shell].hook, shell, self);
	print_script(scripts[shell].completion, shell, self);
	/*
	 * Scripts have no prompt, so the selection is applied once now. In tcsh, an alias takes effect only
	 * on the next line.
	 */
	puts(shell == SHELL_TCSH         ? "eval _cudaenv_hook;"
	     : shell == SHELL_FISH       ? "_cudaenv_hook; true"
	     : shell == SHELL_POWERSHELL ? "_cudaenv_hook"
					 : ":; _cudaenv_hook");
	return 0;
}

static int run_completions(struct call *call, struct error *err)
{
	enum shell shell;

	if (shell_parse(call_word(call), &shell, err) < 0)
		return -1;
	if (!scripts[shell].completion)
		return error_of(err, ERROR_USAGE,
				"completion is only available for bash, zsh, fish and powershell");
	print_script(scripts[shell].completion, shell, "cudaenv");
	return 0;
}

const struct command init_command = {
	.name = "init",
	.arguments = "SHELL",
	.summary = "print the shell function, prompt hook and completion",
	.examples = "eval \"$(cudaenv init bash)\"     # in ~/.bashrc; likewise zsh and sh\ncudaenv init "
		    "fish | source      # in config.fish\n"
		    "eval \"`cudaenv init tcsh`\"      # in ~/.tcshrc\n"
		    "cudaenv init powershell | Out-String | Invoke-Expression     # in $PROFILE",
	.min_words = 1,
	.max_words = 1,
	.completion = COMPLETE_SHELLS,
	.needs_no_root = true,
	.run = run_init,
};

const struct command completions_command = {
	.name = "completions",
	.arguments = "SHELL",
	.summary = "print the completion script for bash, zsh, fish or powershell",
	.examples = "completions zsh > ~/.zfunc/_cudaenv",
	.min_words = 1,
	.max_words = 1,
	.completion = COMPLETE_SHELLS,
	.needs_no_root = true,
	.run = run_completions,
};
