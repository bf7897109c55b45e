/* `use` checks the version and reports errors. The shell function then gets the changes from cudaenv-shim. */
#include "base/environ.h"
#include "base/path.h"
#include "cmd/commands.h"
#include "select/selection.h"
#include "shell/activation.h"
#include "shell/shell.h"
#include "ui/print.h"

static int explain_function(const char *spec, struct error *err)
{
	const char *shell = path_name(setting("SHELL") ?: "bash");

	error_set(err, "'use' changes this shell, which needs cudaenv's shell function");
	if (OS_IS_WINDOWS)
		return error_hint(
			err,
			"in cmd, run: cudaenv-use %s; in PowerShell 7, run this and add it to $PROFILE: %s",
			spec ?: "--unset", shell_idioms.init);
	/* PowerShell is seldom the login shell, but it exports this variable. */
	if (setting("PSModulePath"))
		return error_hint(err, "run this, and add it to $PROFILE: cudaenv init powershell | "
				       "Out-String | Invoke-Expression");
	if (text_is(shell, "fish"))
		return error_hint(
			err,
			"run this, and add it to ~/.config/fish/config.fish: cudaenv init fish | source");
	if (text_matches(shell, "tcsh csh"))
		return error_hint(err, "run this, and add it to ~/.tcshrc: eval \"`cudaenv init tcsh`\"");
	shell = text_is(shell, "zsh") ? shell : "bash";
	return error_hint(err,
			  "run this, and add it to ~/.%src: eval \"$(cudaenv init %s)\"; in a script: eval "
			  "\"$(cudaenv env %s)\"",
			  shell, shell, spec ?: "system");
}

/* cmd would drop a longer variable, or cut it short. */
static int check_fits_cmd(const struct activation *activation, struct error *err)
{
	enum {
		LONGEST_LINE = 8180
	};
	scoped(strv) env = {0};

	environ_init(&env);
	activation_apply(activation, &env);
	if (strlen(environ_get(&env, "PATH") ?: "") < LONGEST_LINE &&
	    strlen(environ_get(&env, ACTIVATION_STATE) ?: "") < LONGEST_LINE)
		return 0;
	error_set(err,
		  "PATH would be longer than the 8,191 characters that cmd can set, so nothing was changed");
	return error_hint(err, "shorten it, or use PowerShell or 'cudaenv exec'");
}

static int run(struct call *call, struct error *err)
{
	scoped(selection) selection = {0};
	scoped(activation) activation = {0};

	if (!call_word(call) == !call_flag(call, "unset"))
		return error_of(err, ERROR_USAGE, "use takes either a version or --unset");
	if (!setting("CUDAENV_SHELL"))
		return explain_function(call_word(call), err);
	if (!call_word(call))
		return 0;
	if (selection_resolve(&call->roots, call_word(call), &selection, err) < 0 ||
	    activation_init(&activation, &selection.prefix, err) < 0)
		return -1;
	if (text_is(setting("CUDAENV_SHELL"), "cmd") && check_fits_cmd(&activation, err) < 0)
		return -1;
	if (print_width(stderr))
		print_note("using %s", selection_name(&selection));
	return 0;
}

const struct command use_command = {
	.name = "use",
	.arguments = "SPEC",
	.summary = "select a version for this shell",
	.examples = "use 12.4\nuse system\nuse --unset",
	.options = OPTIONS({.name = "unset", .help = "go back to the project's or the global version"}),
	.max_words = 1,
	.completion = COMPLETE_PREFIXES,
	.run = run,
};
