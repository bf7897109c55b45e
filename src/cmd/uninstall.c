#include "ops/uninstall.h"
#include "cmd/commands.h"
#include "ui/print.h"

static int run(struct call *call, struct error *err)
{
	scoped(workspace) workspace = {.reporter = call->reporter};
	auto_free char *name = NULL;
	struct spec spec;

	if (spec_parse(call_word(call), &spec, err) < 0 ||
	    workspace_open(&workspace, call->roots.own, "uninstall", err) < 0 ||
	    uninstall_prefix(&workspace, &call->roots, &spec, call_flag(call, "force"), &name, err) < 0)
		return -1;
	print_note("removed %s; 'cudaenv gc' frees the stored files that nothing else uses", name);
	return 0;
}

const struct command uninstall_command = {
	.name = "uninstall",
	.arguments = "SPEC",
	.summary = "remove a prefix, or forget an adopted toolkit",
	.examples = "uninstall 12.4.1-cudnn8.9.7\nuninstall 11.8 && cudaenv gc",
	.options = OPTIONS({.name = "force", .help = "even if it is global or the system link's"}),
	.min_words = 1,
	.max_words = 1,
	.completion = COMPLETE_PREFIXES,
	.run = run,
};
