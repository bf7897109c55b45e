#include "base/path.h"
#include "cmd/commands.h"
#include "cmd/options.h"
#include "cmd/version_file.h"
#include "ops/auto_choice.h"
#include "select/pin.h"
#include "select/selection.h"
#include "ui/print.h"

/*
 * A version that is not installed may be pinned, since `install` reads the pin. An unknown name is probably a
 * typo.
 */
static int check_name(const struct call *call, struct error *err)
{
	scoped(selection) selection = {0};

	return selection_resolve(&call->roots, call_word(call), &selection, err) < 0 &&
			       (err->kind != ERROR_MISSING || selection.spec.kind == SPEC_NAME)
		       ? -1
		       : 0;
}

/* Replaces the word "auto" with the version that `install auto` would install. */
static int choose_automatically(struct call *call, struct error *err)
{
	scoped(context) context = {0};
	scoped(auto_choice) automatic = {0};
	const struct choice *choice = &automatic.choice;

	if (options_open_context(call, &context, err) < 0 || auto_choose(&context, &automatic, err) < 0)
		return -1;
	vec_each (reason, &choice->reasons)
		print_note("%s", *reason);
	sources_put_first(&context.sources, "venv");
	if (auto_find_available(&context, &automatic, &(struct order){0}, err) < 0) {
		if (err->kind != ERROR_UNREACHABLE)
			return -1;
		print_note("note: %s, so it is not known whether that version can be installed",
			   err->message);
	}
	print_note("pinning %s", choice->items->spec.text);
	text_replace(&call->words.items[0], xstrdup(choice->items->spec.text));
	return 0;
}

static void note_dropped_libraries(const char *path, const char *word)
{
	struct spec old, new;
	struct error ignored;

	if (pin_read(path, &old, &ignored) < 0 || spec_parse(word, &new, &ignored) < 0 ||
	    new.kind != SPEC_VERSION)
		return;
	library_each (i)
		if (old.libraries[i].wanted && !new.libraries[i].wanted)
			print_note("note: the old pin, %s, had %s; 'cudaenv add %s' adds it again, and "
				   "'cudaenv upgrade' keeps libraries",
				   old.text, library_table[i].title, library_table[i].name);
}

/* Also forgets the choice that `run` recorded for this folder. */
static int unset(const struct call *call, const char *here, struct error *err)
{
	auto_free char *nearest = pin_find();
	auto_free char *folder = path_parent(here);

	if (version_file_change(call, here, err) < 0 ||
	    project_record_remove(call->roots.own, folder, err) < 0)
		return -1;
	if (nearest && !text_is(nearest, here))
		print_note("note: this folder had no pin; %s still applies", nearest);
	return 0;
}

static int set(struct call *call, const char *here, struct error *err)
{
	if ((strcasecmp(call_word(call), "auto") == 0 && choose_automatically(call, err) < 0) ||
	    check_name(call, err) < 0)
		return -1;
	note_dropped_libraries(here, call_word(call));
	return version_file_change(call, here, err);
}

static int run(struct call *call, struct error *err)
{
	auto_free char *nearest = pin_find();
	auto_free char *here = path_absolute(PIN_NAME);

	if (!call_word(call) && !call_flag(call, "unset"))
		return nearest ? version_file_show(call, nearest, err)
			       : error_set(err, "there is no " PIN_NAME " here or above");
	if ((call_flag(call, "unset") ? unset(call, here, err) : set(call, here, err)) < 0)
		return -1;
	version_file_note_pin(call);
	return 0;
}

const struct command local_command = {
	.name = "local",
	.alias = "pin",
	.arguments = "[SPEC | auto]",
	.summary = "select a version for this project, in .cuda-version",
	.examples = "local 12.4-cudnn9\nlocal auto\nlocal\nlocal --unset",
	.options = VERSION_FILE_OPTIONS("remove this folder's .cuda-version"),
	.max_words = 1,
	.completion = COMPLETE_PREFIXES,
	.run = run,
};
