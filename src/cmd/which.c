#include "cmd/commands.h"
#include "select/program.h"
#include "select/use_note.h"
#include "shell/activation.h"
#include "ui/json.h"

static int run(struct call *call, struct error *err)
{
	scoped(selection) selection = {0};
	scoped(strv) env = {0};
	auto_free char *path = NULL;

	if (selection_resolve(&call->roots, NULL, &selection, err) < 0 ||
	    activation_environment(&selection.prefix, &env, err) < 0)
		return -1;
	if (program_resolve(&selection.prefix, &env, call_word(call), &path, err) < 0) {
		err->kind = ERROR_FAILED;
		return -1;
	}
	use_note_write(&call->roots, &selection);
	text_replace(&path, os_spelling(path));
	if (call_flag(call, "json"))
		json_emit(json_pack("{s:o, s:o}", "name", json_of_text(selection_name(&selection)), "path",
				    json_of_text(path)));
	else
		puts(path);
	return 0;
}

const struct command which_command = {
	.name = "which",
	.arguments = "COMMAND",
	.summary = "print the real path of a program of the selected version",
	.examples = "which nvcc",
	.options = OPTIONS(OPTION_JSON),
	.min_words = 1,
	.max_words = 1,
	.run = run,
};
