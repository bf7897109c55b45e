#include "ops/modulefiles.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "cmd/commands.h"
#include "ops/workspace.h"
#include "shell/shell.h"
#include "ui/print.h"

static int run(struct call *call, struct error *err)
{
	auto_free char *folder = path_absolute(call_word(call));
	auto_free char *quoted = shell_word(folder);
	scoped(workspace) workspace = {.reporter = call->reporter};
	scoped(strv) written = {0};
	const struct module_options options = {
		.no_library_path = strcasecmp(setting("CUDAENV_LIBRARY_PATH") ?: "", "never") == 0,
		.with_compat = strcasecmp(setting("CUDAENV_COMPAT") ?: "", "always") == 0};
	struct error read_only;
	bool can_remember = workspace_open(&workspace, call->roots.own, "modulefiles", &read_only) == 0;

	if (interrupt_check(err) < 0 ||
	    modulefiles_write(folder, options, &call->roots, call->reporter, &written, err) < 0)
		return -1;
	if (!can_remember || modulefiles_remember(call->roots.own, folder, options, &read_only) < 0)
		print_note("warning: %s, so run this command again after each install or uninstall",
			   read_only.message);
	vec_each (path, &written)
		puts(*path);
	print_note("to make them available: module use %s", quoted);
	return 0;
}

const struct command modulefiles_command = {
	.name = "modulefiles",
	.arguments = "DIR",
	.summary = "write modules for Lmod and Environment Modules",
	.examples = "modulefiles /opt/modulefiles",
	.min_words = 1,
	.max_words = 1,
	.not_on_windows = "Lmod and Environment Modules are for Linux clusters",
	.run = run,
};
