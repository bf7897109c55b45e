#include "ops/gc.h"
#include "base/path.h"
#include "cmd/commands.h"
#include "ui/json.h"

static int run(struct call *call, struct error *err)
{
	bool frees = !call_flag(call, "dry-run") && path_exists(call->roots.own);
	scoped(workspace) workspace = {.reporter = call->reporter};
	scoped(garbage) garbage = {0};

	if ((frees && workspace_open(&workspace, call->roots.own, "gc", err) < 0) ||
	    gc_find(call->roots.own, NULL, &garbage, err) < 0 ||
	    (frees ? gc_remove(&workspace, &garbage, err)
		   : gc_preview(call->roots.own, &garbage, call->reporter, err)) < 0)
		return -1;
	if (frees)
		workspace_try_settle(&workspace, &call->roots);
	if (call_flag(call, "json"))
		json_emit(json_pack("{s:I, s:o, s:b}", "bytes", (json_int_t)garbage.bytes, "paths",
				    json_of_texts(&garbage.paths), "dry_run", call_flag(call, "dry-run")));
	else
		printf("%s %s\n", call_flag(call, "dry-run") ? "would free" : "freed",
		       text_size(garbage.bytes).text);
	return 0;
}

const struct command gc_command = {
	.name = "gc",
	.summary = "delete stored files that no prefix uses",
	.examples = "gc --dry-run\ngc",
	.options = OPTIONS({.name = "dry-run", .help = "show how much would be freed; change nothing"},
			   OPTION_JSON),
	.cleans_up = true,
	.run = run,
};
