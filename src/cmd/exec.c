#include "cmd/exec.h"
#include "base/process.h"
#include "cmd/commands.h"
#include "cmd/options.h"
#include "select/use_note.h"

int exec_prepare(const struct call *call, const struct prefix *prefix, struct machine *machine,
		 struct launch *launch, struct error *err)
{
	*launch =
		(struct launch){&call->roots, call->reporter,     machine,
				prefix,       options_gpus(call), .is_run = call->command == &run_in_command};
	if (call_flag(call, "private-link"))
		launch->private_link = PRIVATE_LINK_ALWAYS;
	if (call_flag(call, "no-private-link"))
		launch->private_link = PRIVATE_LINK_NEVER;
	if (call_exclude(call, "private-link", "no-private-link", err) < 0)
		return -1;
	return launch_prepare(launch, call->rest, err);
}

static int run(struct call *call, struct error *err)
{
	scoped(selection) selection = {0};
	scoped(machine) machine = {0};
	scoped(launch) launch = {0};

	if (selection_resolve(&call->roots, call_word(call), &selection, err) < 0 ||
	    exec_prepare(call, &selection.prefix, &machine, &launch, err) < 0)
		return -1;
	use_note_write(&call->roots, &selection);
	return process_become(launch.argv.items, &launch.env, err);
}

const struct command exec_command = {
	.name = "exec",
	.arguments = "[SPEC --] COMMAND...",
	.summary = "run a command in a version's environment",
	.examples = "exec 12.4 -- nvcc kernel.cu -lcublas\nexec nvcc -V\nexec make -j8",
	.options = OPTIONS(OPTIONS_OF_LAUNCH),
	.max_words = 1,
	.completion = COMPLETE_PREFIXES,
	.runs_another = true,
	.run = run,
};
