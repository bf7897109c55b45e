#include "ops/add.h"
#include "base/path.h"
#include "cmd/commands.h"
#include "cmd/installer.h"
#include "cmd/version_file.h"
#include "select/pin.h"
#include "ui/print.h"

static int read_names(struct installer *installer, struct error *err)
{
	struct order *order = &installer->order;
	scoped(strv) names = {0};

	vec_each (word, &installer->call->words)
		strv_split(&names, *word, path_exists(*word) ? "" : ",");
	vec_each (name, &names)
		if (strcasecmp(*name, "static") == 0)
			order->request.with_static = true;
		else if (options_read_addition(&installer->context.sources.catalog, *name, order, err) < 0)
			return -1;
	return 0;
}

static int run(struct call *call, struct error *err)
{
	scoped(installer) installer = {0};
	scoped(selection) after = {0};
	const struct prefix *prefix = &installer.installation.prefix;
	struct error ignored;
	bool pinned;

	if (installer_init(&installer, call, err) < 0 || read_names(&installer, err) < 0 ||
	    add_to_selection(&installer.context, &installer.order, &installer.installation, &pinned, err) < 0)
		return -1;
	if (pinned)
		version_file_note_pin(call);
	if (installer_check(call, &installer.installation, NULL, err) < 0)
		return -1;
	if (selection_resolve(&call->roots, NULL, &after, &ignored) == 0 &&
	    text_is(after.prefix.folder, prefix->folder)) {
		print_note("%s %s", prefix->name,
			   installer.installation.changed ? "now includes what you asked for"
							  : "already includes what you asked for");
		return 0;
	}
	print_note("this created a new prefix, %s; to select it:", prefix->name);
	printf("cudaenv %s %s\n", after.origin == ORIGIN_PIN ? "local" : "use", prefix->name);
	return 0;
}

const struct command add_command = {
	.name = "add",
	.arguments = "NAME...",
	.summary = "add components or libraries, and update the project's lock",
	.examples = "add nccl npp\nadd cudnn9 nccl=2.21 compute-sanitizer\nadd static\nadd "
		    "./TensorRT-10.14.1.48.tar.gz",
	.options = OPTIONS(OPTION_SOURCE, OPTION_JOBS, OPTION_OFFLINE, OPTION_NO_VERIFY),
	.min_words = 1,
	.max_words = ANY_NUMBER,
	.cleans_up = true,
	.run = run,
};
