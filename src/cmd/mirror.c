#include "ops/mirror.h"
#include "base/path.h"
#include "cmd/commands.h"
#include "cmd/options.h"
#include "ops/install.h"
#include "select/selection.h"
#include "ui/print.h"

static int mirror_platform(struct mirror *mirror, struct order *order, const char *platform,
			   struct error *err)
{
	scoped(target) target = {0};
	const struct plan *plan = &target.receipt.plan;

	if ((platform && platform_find(platform, &order->platform, err) < 0) ||
	    decide(mirror->context, NULL, order, &target, err) < 0 ||
	    install_warn_of_misfit(mirror->context, plan, err) < 0)
		return -1;
	print_note("mirroring %s for %s", target.name, plan->platform);
	return mirror_add(mirror, plan, err);
}

/* Without a spec, mirrors the selected version, using its lock. */
static int mirror_word(const struct call *call, struct mirror *mirror, const char *word, struct error *err)
{
	scoped(selection) selection = {0};
	scoped(order) order = {.target = INTO_MIRROR};
	scoped(strv) platforms = {0};

	if (selection_choose(&call->roots, word, &selection, err) < 0 ||
	    options_platforms(call, &platforms, err) < 0)
		return -1;
	if (selection.spec.kind != SPEC_VERSION)
		return error_of(err, ERROR_USAGE, "mirror needs a version, and '%s' is not one",
				selection.spec.text);
	order.request.spec = selection.spec;
	order.lock = selection.lock.len ? &selection.lock : NULL;
	if (options_read_contents(call, &order, err) < 0)
		return -1;
	if (order_has_files(&order))
		return error_of(err, ERROR_USAGE, "a local file cannot be mirrored");
	/* A mirror stores other sources' packages by their hashes, and only a lock has those. */
	if (!order.lock && !sources_keep_copyable(&mirror->context->sources)) {
		error_set(err, "a mirror holds NVIDIA's archives, and these sources provide different files");
		return error_hint(err, "name nvidia or a mirror with --source, or run 'cudaenv mirror DIR' "
				       "in a project that has a lock");
	}
	vec_each (locked, &selection.lock)
		if (!call_flag(call, "platform"))
			strv_add(&platforms, locked->platform);
	for (size_t i = 0; i == 0 || i < platforms.len; i++)
		if (mirror_platform(mirror, &order, platforms.len ? platforms.items[i] : NULL, err) < 0)
			return -1;
	return 0;
}

static int run(struct call *call, struct error *err)
{
	auto_free char *folder = path_absolute(call_word(call));
	scoped(context) context = {0};
	struct mirror mirror = {.folder = folder, .context = &context};

	if (options_open_context(call, &context, err) < 0)
		return -1;
	for (size_t i = 1; i == 1 || i < call->words.len; i++)
		if (mirror_word(call, &mirror, call->words.items[i], err) < 0)
			return -1;
	print_note("%zu archives fetched, %zu already there; install with --source %s", mirror.fetched,
		   mirror.kept, folder);
	return 0;
}

const struct command mirror_command = {
	.name = "mirror",
	.arguments = "DIR [SPEC...]",
	.summary = "download archives into a folder for offline installs",
	.examples = "mirror /media/usb/cuda 12.4-cudnn9 11.8\nmirror /srv/www/cuda 12.4 --profile full "
		    "--platform linux-sbsa",
	.options = OPTIONS({"cudnn", "VERSION", "add cuDNN: a version, or latest", "latest 8 9"},
			   OPTIONS_OF_CONTENTS,
			   OPTION_PLATFORM("mirror these platforms (default: this machine's)"), OPTION_SOURCE,
			   OPTION_JOBS, OPTION_OFFLINE),
	.min_words = 1,
	.max_words = ANY_NUMBER,
	.cleans_up = true,
	.run = run,
};
