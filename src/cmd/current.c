#include "cmd/commands.h"
#include "select/use_note.h"
#include "shell/activation.h"
#include "ui/json.h"
#include "ui/print.h"

static int run(struct call *call, struct error *err)
{
	scoped(selection) selection = {0};
	scoped(activation) activation = {0};

	if (selection_resolve(&call->roots, NULL, &selection, err) < 0 ||
	    activation_init(&activation, &selection.prefix, err) < 0)
		return -1;
	use_note_write(&call->roots, &selection);
	if (call_flag(call, "json")) {
		json_emit(json_pack("{s:o, s:o, s:o, s:o}", "name", json_of_text(selection_name(&selection)),
				    "prefix", json_of_text(selection.prefix.path), "origin",
				    json_of_text(selection_origin(&selection)), "library_path_note",
				    json_of_text(activation.library_note)));
		return 0;
	}
	puts(selection_name(&selection));
	if (selection.origin == ORIGIN_DEFAULT)
		print_note("(no version is selected)");
	else
		print_note("(set by %s%s)", selection_origin(&selection),
			   selection.lock.len ? " and its lock" : "");
	if (activation.library_note)
		print_note("LD_LIBRARY_PATH is not changed, because %s", activation.library_note);
	return 0;
}

const struct command current_command = {
	.name = "current",
	.summary = "show the selected version, and what selected it",
	.examples = "current",
	.options = OPTIONS(OPTION_JSON),
	.run = run,
};
