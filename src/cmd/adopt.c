#include "ops/adopt.h"
#include "base/path.h"
#include "cmd/commands.h"
#include "host/toolkit.h"
#include "ui/print.h"
#include "ui/show.h"

static int run(struct call *call, struct error *err)
{
	scoped(workspace) workspace = {.reporter = call->reporter};
	scoped(strv) paths = {0};
	json_auto_t *json = json_array();
	const char *name = call_value(call, "name");

	if (name && !call_word(call))
		return error_of(err, ERROR_USAGE, "--name needs the path of one toolkit");
	if ((name && spec_check_name(name, err) < 0) ||
	    workspace_open(&workspace, call->roots.own, "adopt", err) < 0)
		return -1;
	if (call_word(call))
		strv_add(&paths, call_word(call));
	else
		toolkit_find_all(&paths);
	if (!paths.len)
		report(call->reporter, "there is no toolkit in %s; name one by its path",
		       OS_IS_WINDOWS ? "Program Files" : "/usr/local/cuda* or /opt/cuda*");
	vec_each (path, &paths) {
		scoped(prefix) prefix = {0};
		bool added;

		if (adopt_toolkit(&workspace, &call->roots, *path, name, &prefix, &added, err) < 0)
			return -1;
		json_array_append_new(json, show_prefix_json(&prefix));
		if (!call_flag(call, "json"))
			print_line(stdout, added ? "adopted %s as %s" : "%s is already known as %s",
				   prefix.path, prefix.name);
		if (!path_holds(prefix.path, PREFIX_NVCC))
			print_note("note: %s has no nvcc, so it can run programs but not compile them; "
				   "'cudaenv install %s' installs a compiler",
				   prefix.name, version_text(version_cut(prefix.receipt.plan.cuda, 2)).text);
	}
	if (call_flag(call, "json"))
		json_emit(take(json));
	return workspace_settle(&workspace, &call->roots, err);
}

const struct command adopt_command = {
	.name = "adopt",
	.arguments = "[PATH]",
	.summary = "register a toolkit that was installed by other means",
	.examples = "adopt\nadopt /sw/cuda/11.7 --name cluster",
	.options = OPTIONS({.name = "name", .value = "NAME", .help = "register it under this name"},
			   OPTION_JSON),
	.max_words = 1,
	.cleans_up = true,
	.run = run,
};
