#include "base/path.h"
#include "cmd/commands.h"
#include "cmd/installer.h"
#include "ops/lock.h"
#include "select/pin.h"
#include "ui/print.h"

static int read_names(struct installer *installer, struct error *err)
{
	struct order *order = &installer->order;
	scoped(strv) names = {0};

	order->only_adds = true;
	vec_each (word, &installer->call->words)
		strv_split(&names, *word, path_exists(*word) ? "" : ",");
	vec_each (name, &names)
		if (strcasecmp(*name, "static") == 0)
			order->request.with_static = true;
		else if (options_read_addition(&installer->context.sources.catalog, *name, order, err) < 0)
			return -1;
	return 0;
}

/* `spec` with the libraries of `added`. A version that is given replaces the one that was there. */
static struct spec extended(struct spec spec, const struct spec *added)
{
	library_each (i)
		if (added->libraries[i].wanted &&
		    (added->libraries[i].version.count || !spec.libraries[i].wanted))
			spec_want(&spec, i, added->libraries[i].version);
	return spec;
}

/* Under a pin every library is named, so that the pin alone brings it. */
static void name_libraries(struct request *request, const struct spec *pin)
{
	library_each (i)
		if (components_remove(&request->with, library_table[i].component) &&
		    !request->spec.libraries[i].wanted)
			spec_want(&request->spec, i, (struct version){0});
	request->spec = extended(*pin, &request->spec);
}

/* Only an install shows which libraries the files are. */
static int install_files(struct installer *installer, const struct lockfile *old, struct error *err)
{
	struct spec *spec = &installer->order.request.spec;
	struct version pinned = spec->cuda;
	const struct plan *plan = &installer->installation.prefix.receipt.plan;

	if (old->len && version_matches(old->items->cuda, pinned))
		spec_set_cuda(spec, old->items->cuda);
	if (install_into_root(&installer->context, &installer->order, &installer->installation, err) < 0)
		return -1;
	spec_set_cuda(spec, pinned);
	vec_each (archive, &plan->components)
		vec_each (path, &installer->order.library_files)
			if (path_same(archive->location, *path))
				spec_want(spec, library_find(archive->name),
					  plan->libraries[library_find(archive->name)]);
	return 0;
}

/* The project's files change only once the prefix is there. */
static int add_under_pin(struct installer *installer, struct error *err)
{
	scoped(locking) locking = {&installer->context, .fits_machine = true};
	struct order *order = &installer->order;
	scoped(prefix) current = {0};

	if (locking_open(&locking, false, err) < 0)
		return -1;
	name_libraries(&order->request, &locking.pinned.spec);
	if (locking.pinned.lock.len || request_has_contents(&order->request) || order_has_files(order)) {
		if (order_has_files(order) ? install_files(installer, &locking.pinned.lock, err) < 0
					   : prefix_match(installer->context.roots, &locking.pinned.spec,
							  NULL, &current, err) < 0)
			return -1;
		if (locking_plan(&locking, order, &(struct strv){0},
				 order_has_files(order) ? &installer->installation.prefix : &current,
				 err) < 0)
			return -1;
		order->lock = &locking.lock;
	}

	struct error failure;
	int result = installer_run(installer, NULL, &failure);

	order->lock = NULL;
	if ((result == 0 || failure.kind == ERROR_CHECK) &&
	    locking_write_with_pin(&locking, &order->request.spec, err) < 0)
		return -1;
	if (result < 0)
		*err = failure;
	else
		print_note("%s is %s%s", locking.pinned.file, order->request.spec.text,
			   locking.lock.len ? ", and its lock has the rest" : "");
	return result;
}

static int add_to_prefix(struct installer *installer, struct error *err)
{
	const struct roots *roots = &installer->call->roots;
	struct selection *selection = &installer->selection;
	struct spec *spec = &installer->order.request.spec, added = *spec;

	if (selection_need_prefix(roots, NULL, selection, err) < 0)
		return -1;
	*spec = extended(spec_of_name(selection->prefix.name), &added);
	if (installer_run(installer, NULL, err) < 0)
		return -1;

	/* The user's own default follows a library into its new prefix, as a pin does. */
	auto_free char *global = roots_global_path(roots->own);
	struct spec followed = extended(selection->spec, &added);

	if (selection->origin != ORIGIN_GLOBAL || selection->spec.kind != SPEC_VERSION ||
	    text_is(followed.text, selection->spec.text))
		return 0;
	print_note("the global version is now %s", followed.text);
	return pin_write(global, &followed, err);
}

static int run(struct call *call, struct error *err)
{
	scoped(installer) installer = {0};
	scoped(selection) pinned = {0};
	scoped(selection) after = {0};
	const struct prefix *prefix = &installer.installation.prefix;
	struct error ignored;
	bool under_pin = !setting("CUDAENV_VERSION") && selection_read_pin(&pinned, &ignored) == 0 &&
			 pinned.spec.kind == SPEC_VERSION;

	if (installer_init(&installer, call, err) < 0 || read_names(&installer, err) < 0 ||
	    (under_pin ? add_under_pin(&installer, err) : add_to_prefix(&installer, err)) < 0)
		return -1;
	if (selection_resolve(&call->roots, NULL, &after, &ignored) == 0 &&
	    text_is(after.prefix.folder, prefix->folder)) {
		print_note("%s %s", prefix->name,
			   installer.installation.changed ? "has it now" : "has it already");
		return 0;
	}
	print_note("that makes another prefix, %s; to select it:", prefix->name);
	printf("cudaenv %s %s\n", installer.selection.origin == ORIGIN_PIN || under_pin ? "local" : "use",
	       prefix->name);
	return 0;
}

const struct command add_command = {
	.name = "add",
	.arguments = "NAME...",
	.summary = "add components or libraries, and record them under a pin",
	.examples = "add nccl npp\nadd cudnn9 nccl=2.21 compute-sanitizer\nadd static\nadd "
		    "./TensorRT-10.14.1.48.tar.gz",
	.options = OPTIONS(OPTION_SOURCE, OPTION_JOBS, OPTION_OFFLINE, OPTION_NO_VERIFY),
	.min_words = 1,
	.max_words = ANY_NUMBER,
	.cleans_up = true,
	.run = run,
};
