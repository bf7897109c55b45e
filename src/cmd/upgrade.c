#include "ops/upgrade.h"
#include "cmd/commands.h"
#include "cmd/installer.h"
#include "cmd/version_file.h"
#include "ui/print.h"

static int run(struct call *call, struct error *err)
{
	scoped(context) context = {0};
	scoped(upgrade) upgrade = {.locking.context = &context};
	const struct prefix *prefix = &upgrade.installation.prefix;
	struct spec target;

	if (call_word(call) && spec_parse(call_word(call), &target, err) < 0)
		return -1;
	if (call_word(call) && target.kind != SPEC_VERSION)
		return error_of(err, ERROR_USAGE,
				"upgrade takes a version such as 12.9 or 13-cudnn9, not '%s'", target.text);
	if (options_open_context(call, &context, err) < 0)
		return -1;
	if (upgrade_install(&upgrade, call_word(call) ? &target : NULL, err) < 0 ||
	    installer_check(call, &upgrade.installation, NULL, err) < 0)
		return upgrade.installation.prefix.name ? error_wrap(err, "the upgrade was rolled back") : -1;
	if (upgrade_commit(&upgrade, err) < 0)
		return -1;
	if (text_is(upgrade.old.folder, prefix->folder))
		print_note("%s is already the newest that %s allows", prefix->name, upgrade.spec.text);
	else
		print_note("%s now holds %s, which selects %s", upgrade.locking.pinned.file,
			   upgrade.spec.text, prefix->name);
	if (upgrade.locking.pinned.origin == ORIGIN_PIN)
		version_file_note_pin(call);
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
