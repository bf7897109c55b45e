#include "ops/add.h"
#include "base/path.h"
#include "ops/lock.h"
#include "select/pin.h"
#include "select/project_record.h"

/* Under a pin every library goes into the spec, so that the pin is enough to install it. */
static void name_libraries(struct request *request, const struct spec *pin)
{
	library_each (i)
		if (components_remove(&request->with, library_table[i].component) &&
		    !request->spec.libraries[i].wanted)
			spec_want(&request->spec, i, (struct version){0});
	request->spec = spec_with_libraries(*pin, &request->spec);
}

/* Local files are identified only by installing them. */
static int install_files(struct context *context, struct order *order, const struct lockfile *old,
			 struct installation *installation, struct error *err)
{
	struct spec *spec = &order->request.spec;
	struct version pinned = spec->cuda;
	const struct plan *plan = &installation->prefix.receipt.plan;

	if (old->len && version_matches(old->items->cuda, pinned))
		spec_set_cuda(spec, old->items->cuda);
	if (install_into_root(context, order, installation, err) < 0)
		return -1;
	spec_set_cuda(spec, pinned);
	vec_each (archive, &plan->components)
		vec_each (path, &order->library_files)
			if (path_same(archive->location, *path))
				spec_want(spec, library_find(archive->name),
					  plan->libraries[library_find(archive->name)]);
	return 0;
}

/* The project's files are changed only after the prefix is installed. */
static int add_under_pin(struct context *context, struct order *order, struct installation *installation,
			 struct error *err)
{
	scoped(locking) locking = {context, .fits_machine = true};
	bool has_files = order_has_files(order);

	if (locking_open(&locking, false, err) < 0)
		return -1;
	name_libraries(&order->request, &locking.pinned.spec);
	if (locking.pinned.lock.len || request_has_contents(&order->request) || has_files) {
		if (has_files ? install_files(context, order, &locking.pinned.lock, installation, err) < 0
			      : prefix_match(context->roots, &locking.pinned.spec, NULL,
					     &installation->prefix, err) < 0)
			return -1;
		if (locking_plan(&locking, order, &(struct strv){0}, &installation->prefix, err) < 0)
			return -1;
		order->lock = &locking.lock;
	}

	int result = install_into_root(context, order, installation, err);

	order->lock = NULL;
	if (result < 0 || locking_write_with_pin(&locking, &order->request.spec, err) < 0)
		return -1;
	report(context->reporter, "%s is %s%s", locking.pinned.file, order->request.spec.text,
	       locking.lock.len ? ", and its lock lists the components" : "");
	return 0;
}

static int add_to_prefix(struct context *context, struct order *order, struct installation *installation,
			 struct error *err)
{
	const struct roots *roots = context->roots;
	struct spec *spec = &order->request.spec, added = *spec;
	scoped(selection) selection = {0};
	scoped(project_record) record = {0};

	if (selection_need_prefix(roots, NULL, &selection, err) < 0)
		return -1;
	*spec = spec_with_libraries(spec_of_name(selection.prefix.name), &added);
	if (install_into_root(context, order, installation, err) < 0)
		return -1;
	if (selection.origin == ORIGIN_PROJECT && project_record_read(roots->own, selection.file, &record)) {
		text_replace(&record.prefix, xstrdup(installation->prefix.name));
		return project_record_write(roots->own, &record, err);
	}

	auto_free char *global = roots_global_path(roots->own);
	struct spec followed = spec_with_libraries(selection.spec, &added);

	if (selection.origin != ORIGIN_GLOBAL || selection.spec.kind != SPEC_VERSION ||
	    text_is(followed.text, selection.spec.text))
		return 0;
	report(context->reporter, "the global version is now %s", followed.text);
	return pin_write(global, &followed, err);
}

/* Even after `cudaenv use 12.4`, the addition is recorded in a pin that is for the same CUDA. */
static bool is_under_pin(const struct context *context)
{
	scoped(selection) pinned = {0};
	scoped(selection) used = {0};
	struct error ignored;

	if (selection_read_pin(&pinned, &ignored) < 0 || pinned.spec.kind != SPEC_VERSION)
		return false;
	if (!setting("CUDAENV_VERSION"))
		return true;
	if (selection_resolve(context->roots, NULL, &used, &ignored) < 0 || !used.prefix.name)
		return false;
	if (version_matches(used.prefix.receipt.plan.cuda, pinned.spec.cuda) &&
	    !used.prefix.receipt.environment)
		return true;
	report(context->reporter, "note: this shell uses %s, so %s is left unchanged", used.prefix.name,
	       pinned.file);
	return false;
}

int add_to_selection(struct context *context, struct order *order, struct installation *installation,
		     bool *pinned, struct error *err)
{
	order->only_adds = true;
	*pinned = is_under_pin(context);
	return *pinned ? add_under_pin(context, order, installation, err)
		       : add_to_prefix(context, order, installation, err);
}
