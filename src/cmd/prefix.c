#include "cmd/commands.h"
#include "select/use_note.h"
#include "ui/show.h"

static int run(struct call *call, struct error *err)
{
	scoped(selection) selection = {0};

	if (selection_need_prefix(&call->roots, call_word(call), &selection, err) < 0)
		return -1;
	use_note_write(&call->roots, &selection);

	auto_free char *path = os_spelling(selection.prefix.path);

	if (call_flag(call, "json"))
		json_emit(show_prefix_json(&selection.prefix));
	else
		puts(path);
	return 0;
}

const struct command prefix_command = {
	.name = "prefix",
	.arguments = "[SPEC]",
	.summary = "print a version's folder",
	.examples = "prefix\ncmake -DCUDAToolkit_ROOT=\"$(cudaenv prefix 12.4)\" ..",
	.options = OPTIONS(OPTION_JSON),
	.max_words = 1,
	.completion = COMPLETE_PREFIXES,
	.run = run,
};
