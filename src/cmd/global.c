#include "cmd/commands.h"
#include "cmd/version_file.h"
#include "ops/modulefiles.h"
#include "ops/shims.h"
#include "ops/workspace.h"
#include "select/selection.h"
#include "store/access.h"

static int run(struct call *call, struct error *err)
{
	auto_free char *path = roots_global_path(call->roots.own);
	scoped(selection) selection = {0};

	if (!call_word(call) && !call_flag(call, "unset")) {
		auto_free char *in_force = roots_find_global(&call->roots);

		return version_file_show(call, in_force, err);
	}
	if ((call_word(call) && selection_resolve(&call->roots, call_word(call), &selection, err) < 0) ||
	    prefix_check_general(&selection.prefix, err) < 0 ||
	    workspace_check_owner(call->roots.own, err) < 0)
		return -1;
	access_enter(call->roots.own);
	if (version_file_change(call, path, err) < 0)
		return -1;
	modulefiles_refresh(&call->roots, call->reporter);
	/* A user who has only shared prefixes has never run install, which would have made the shims. */
	if (selection.prefix.name && !text_is(selection.prefix.root, call->roots.own))
		return shims_refresh(&call->roots, call->reporter, err);
	return 0;
}

const struct command global_command = {
	.name = "global",
	.alias = "default",
	.arguments = "[SPEC]",
	.summary = "select your default version",
	.examples = "global 12.4\nglobal\nglobal --unset",
	.options = VERSION_FILE_OPTIONS("remove your default version"),
	.max_words = 1,
	.completion = COMPLETE_PREFIXES,
	.run = run,
};
