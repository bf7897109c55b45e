#include "ops/attach.h"
#include "base/path.h"
#include "cmd/commands.h"
#include "cmd/options.h"
#include "cmd/run.h"
#include "ops/python_command.h"
#include "ui/print.h"

#include <unistd.h>

/* ENV is an environment's folder or its interpreter. Sets `is_elsewhere` if it is not the one in use here. */
static int find_environment(const char *word, struct python *python, bool *is_elsewhere, struct error *err)
{
	auto_free char *named = !word                  ? NULL
				: path_is_folder(word) ? path_absolute(word)
						       : python_command_environment_of(word);

	if (word && (!named || !path_exists(word)))
		return error_of(err, ERROR_MISSING, "'%s' is not a Python environment", word);
	python_find(python);
	if (!word && !(python->folder && python_is_environment(python->folder))) {
		error_of(err, ERROR_MISSING, "no Python environment is active, and there is no .venv here");
		return error_hint(err, "name one: 'cudaenv attach FOLDER'");
	}
	*is_elsewhere = named && !(python->folder && path_same(named, python->folder));
	if (*is_elsewhere) {
		python_choose(named);
		python_clear(python);
		python_find(python);
	}
	return 0;
}

/* The environment's own project decides, not the one in the working directory. */
static int enter(struct call *call, const char *folder, struct strv *sources, struct error *err)
{
	vec_each (option, call)
		if (text_is(option->name, "source") &&
		    !text_matches(option->value, "nvidia conda pypi venv") && path_is_folder(option->value)) {
			strv_add_owned(sources, path_absolute(option->value));
			option->value = sources->items[sources->len - 1];
		}
	return chdir(folder) < 0 ? error_from_errno(err, "cannot enter '%s'", folder) : 0;
}

static int undo(const struct call *call, const struct python *python, struct error *err)
{
	int was_attached = attach_remove(call->roots.own, python, err);

	if (was_attached < 0)
		return -1;
	print_note(was_attached ? "detached %s" : "%s is not attached", python->folder);
	return 0;
}

static int run(struct call *call, struct error *err)
{
	scoped(python) python = {0};
	scoped(prefix) prefix = {0};
	scoped(strv) sources = {0};
	bool is_elsewhere = false;

	if (call_exclude(call, "undo", "source jobs offline no-verify", err) < 0 ||
	    find_environment(call_word(call), &python, &is_elsewhere, err) < 0 ||
	    attach_check(&python, err) < 0)
		return -1;
	if (call_flag(call, "undo"))
		return undo(call, &python, err);
	if ((is_elsewhere && enter(call, python.folder, &sources, err) < 0) ||
	    run_obtain(call, NULL, &prefix, NULL, err) < 0)
		return -1;
	if (!prefix.name || !path_holds(prefix.path, PREFIX_NVCC)) {
		error_set(err, "the selected version, %s, has no nvcc that cudaenv can attach",
			  prefix.name ?: "system");
		return error_hint(err, "'cudaenv current' shows what selects it");
	}
	if (attach_add(call->roots.own, &python, &prefix, err) < 0)
		return -1;
	print_note("attached %s to %s; restart any Python that is running from it", prefix.name,
		   python.folder);
	return 0;
}

const struct command attach_command = {
	.name = "attach",
	.arguments = "[ENV]",
	.summary = "make an environment's python and Jupyter use its toolkit",
	.examples = "attach\nattach ~/envs/vllm\nattach --undo",
	.options = OPTIONS({.name = "undo", .help = "detach the toolkit from the environment"}, OPTION_SOURCE,
			   OPTION_JOBS, OPTION_OFFLINE, OPTION_NO_VERIFY),
	.max_words = 1,
	.cleans_up = true,
	.run = run,
};
