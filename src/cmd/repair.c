#include "ops/repair.h"
#include "cmd/commands.h"
#include "cmd/options.h"
#include "host/compiler.h"
#include "select/selection.h"
#include "ui/print.h"

static int choose(const struct call *call, struct strv *names, struct error *err)
{
	scoped(selection) selection = {0};

	if (!call_word(call)) {
		workspace_list_names(call->roots.own, names);
		return 0;
	}
	if (selection_need_prefix(&call->roots, call_word(call), &selection, err) < 0)
		return -1;
	if (!text_is(selection.prefix.root, call->roots.own))
		return error_set(
			err, "%s is in the shared data directory %s, which only its administrator can change",
			selection.prefix.name, selection.prefix.root);
	strv_add(names, selection.prefix.name);
	return 0;
}

static int run(struct call *call, struct error *err)
{
	auto_free char *source_list = options_source_list(call);
	scoped(workspace) workspace = {.reporter = call->reporter};
	scoped(repair) repair = {
		.workspace = &workspace, .source_list = source_list, .offline = call_flag(call, "offline")};

	if (options_jobs(call, &workspace.jobs, err) < 0 ||
	    workspace_open(&workspace, call->roots.own, "repair", err) < 0 ||
	    choose(call, &repair.names, err) < 0 || repair_prefixes(&repair, err) < 0 ||
	    workspace_settle(&workspace, &call->roots, err) < 0)
		return -1;
	vec_each (name, &repair.names) {
		scoped(prefix) prefix = {0};

		printf("%s %s\n", *name,
		       strv_has(&repair.repaired, *name) ? "is repaired" : "needed no repair");
		if (prefix_open(workspace.root, *name, &prefix, err) == 0 &&
		    compiler_check_prefix(&prefix, err) < 0)
			print_note("warning: %s; %s", err->message, err->hint);
	}
	return 0;
}

const struct command repair_command = {
	.name = "repair",
	.arguments = "[SPEC]",
	.summary = "repair prefixes, host compilers, the inventory and shims",
	.examples = "repair\nrepair 12.4",
	.options = OPTIONS(OPTION_SOURCE, OPTION_JOBS, OPTION_OFFLINE),
	.max_words = 1,
	.completion = COMPLETE_PREFIXES,
	.cleans_up = true,
	.run = run,
};
