#include "ops/upgrade.h"
#include "cmd/commands.h"
#include "cmd/installer.h"
#include "cmd/version_file.h"
#include "ui/print.h"

static int describe_failure(const struct installation *installation, struct error *err)
{
	if (installation->changed && !installation->is_new)
		return error_wrap(
			err, "the upgrade was rolled back, but %s keeps the components that were added to it",
			installation->prefix.name);
	return installation->prefix.name ? error_wrap(err, "the upgrade was rolled back") : -1;
}

static void note_project_choice(const struct call *call)
{
	scoped(selection) selection = {0};
	struct error ignored;

	if (selection_choose(&call->roots, NULL, &selection, &ignored) == 0 &&
	    selection.origin == ORIGIN_PROJECT)
		print_note("note: this project has no pin, and keeps %s, which 'cudaenv run' chose; 'cudaenv "
			   "local VERSION' pins another",
			   selection.spec.text);
}

static int run(struct call *call, struct error *err)
{
	scoped(context) context = {0};
	scoped(upgrade) upgrade = {.locking.context = &context};
	const struct prefix *prefix = &upgrade.installation.prefix;
	struct spec target = {0};

	if (call_word(call) && spec_parse(call_word(call), &target, err) < 0)
		return -1;
	if (call_word(call) && target.kind != SPEC_VERSION)
		return error_of(err, ERROR_USAGE,
				"upgrade takes a version such as 12.9 or 13-cudnn9, not '%s'", target.text);
	if (options_open_context(call, &context, err) < 0)
		return -1;
	if (upgrade_install(&upgrade, call_word(call) ? &target : NULL, err) < 0 ||
	    installer_check(call, &upgrade.installation, NULL, err) < 0)
		return describe_failure(&upgrade.installation, err);
	if (upgrade_commit(&upgrade, err) < 0)
		return -1;
	if (text_is(upgrade.old.folder, prefix->folder))
		print_note("%s is already the newest that %s allows", prefix->name, upgrade.spec.text);
	else
		print_note("%s now holds %s, which selects %s", upgrade.locking.pinned.file,
			   upgrade.spec.text, prefix->name);
	if (upgrade.locking.pinned.origin == ORIGIN_PIN)
		version_file_note_pin(call);
	else
		note_project_choice(call);
	return 0;
}

const struct command upgrade_command = {
	.name = "upgrade",
	.arguments = "[SPEC]",
	.summary = "upgrade the pin or global version, with libraries and lock",
	.examples = "upgrade\nupgrade 12.9\nupgrade 13-cudnn9",
	.options = OPTIONS(OPTION_SOURCE, OPTION_JOBS, OPTION_OFFLINE, OPTION_NO_VERIFY),
	.max_words = 1,
	.completion = COMPLETE_RELEASES,
	.cleans_up = true,
	.run = run,
};
