#include "ops/from_store.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "resolve/base.h"
#include "store/store.h"

int from_store_plan(const struct context *context, const struct order *order, struct plan *held,
		    struct error *err)
{
	scoped(prefix) match = {0};
	struct plan *plan = &match.receipt.plan;

	if (order->target != INTO_TREE || !context->sources.offline || order->lock || order->runfile)
		return 0;
	if (prefix_match(context->roots, &order->request.spec, NULL, &match, err) < 0)
		return -1;
	if (!match.name || match.receipt.adopted || match.receipt.environment ||
	    (order->platform && !text_is(order->platform->name, plan->platform)))
		return 0;
	if (!plan->base || base_absorb(&context->sources.catalog, plan))
		plan_copy(held, plan);
	return 0;
}

static int copy_entry(const char *from, const char *to, const char *name, struct error *err)
{
	auto_free char *destination = path_join(to, name);
	struct sharing sharing = {.no_hard_link = true};
	scoped(store_entry) entry = {0};
	scoped(staging) staging = {0};

	if (store_open(from, name, &entry, err) < 0 ||
	    staging_init(&staging, staging_path(destination), err) < 0)
		return -1;
	vec_each (file, &entry.listing) {
		auto_free char *original = path_join(entry.files, file->path);
		auto_free char *copy = xasprintf("%s/files/%s", staging.path, file->path);

		if (!file->target &&
		    (folder_make_parent(copy, err) < 0 ||
		     file_share(original, copy, file->executable ? 0555 : 0444, &sharing, err) < 0))
			return -1;
	}
	if (store_seal(staging.path, &entry.listing, &entry.labels, err) < 0 ||
	    !store_is_intact(to, path_name(staging.path), true) || folder_sync_tree(staging.path, err) < 0)
		return -1;
	return staging_commit(&staging, destination, err);
}

static int copy_from_first_root(const struct roots *roots, const char *store, const char *name,
				struct error *err)
{
	vec_each (root, &roots->all) {
		auto_free char *from = path_join(*root, "store");
		struct error absent_or_damaged;

		if (path_holds(store, name) || copy_entry(from, store, name, &absent_or_damaged) == 0)
			break;
	}
	return interrupt_check(err);
}

int from_store_copy(const struct roots *roots, const struct plan *plan, const char *store, struct error *err)
{
	vec_each (component, &plan->components)
		for (int is_static = 0; is_static <= component->with_static; is_static++) {
			auto_free char *name = store_entry_name(component, plan->cuda.part[0], is_static);

			if (copy_from_first_root(roots, store, name, err) < 0)
				return -1;
		}
	return 0;
}
