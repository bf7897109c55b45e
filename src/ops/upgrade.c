#include "ops/upgrade.h"
#include "select/pin.h"
#include "store/assemble.h"
#include "store/lost_found.h"

static int open_global(struct locking *locking, struct error *err)
{
	const struct roots *roots = locking->context->roots;
	struct selection *global = &locking->pinned;
	auto_free char *current = roots_find_global(roots);

	if (!current) {
		error_set(err, "there is no " PIN_NAME " here or above, and no global version");
		return error_hint(err,
				  "to upgrade an installed prefix, run 'cudaenv install SPEC --upgrade'");
	}
	global->origin = ORIGIN_GLOBAL;
	global->file = roots_global_path(roots->own);
	if (pin_read(current, &global->spec, err) < 0)
		return -1;
	return global->spec.kind == SPEC_SYSTEM
		       ? error_set(err, "the global version is 'system', which cudaenv does not upgrade")
		       : 0;
}

/* A prefix's name stands for its CUDA minor and the majors of its libraries. */
static struct spec spec_of_prefix(const struct prefix *prefix)
{
	const struct plan *plan = &prefix->receipt.plan;
	struct spec spec = spec_of(version_cut(plan->cuda, 2), (struct version){0});

	library_each (i)
		if (plan_names_library(plan, i))
			spec_want(&spec, i, version_cut(plan->libraries[i], 1));
	return spec;
}

static int find_old(struct upgrade *upgrade, struct error *err)
{
	struct selection *current = &upgrade->locking.pinned;

	if (selection_find_prefix(upgrade->locking.context->roots, current, err) < 0 &&
	    (err->kind != ERROR_MISSING || current->spec.kind == SPEC_NAME))
		return -1;
	upgrade->old = take(current->prefix);
	upgrade->spec = current->spec.kind == SPEC_NAME ? spec_of_prefix(&upgrade->old) : current->spec;
	/* The spec 12.4 may select 12.4.1-cudnn9.1.0, and then the project has come to rely on that cuDNN. */
	library_each (i)
		if (plan_names_library(&upgrade->old.receipt.plan, i) && !upgrade->spec.libraries[i].wanted)
			spec_want(&upgrade->spec, i, version_cut(upgrade->old.receipt.plan.libraries[i], 1));
	return 0;
}

int upgrade_install(struct upgrade *upgrade, const struct spec *target, struct error *err)
{
	struct locking *locking = &upgrade->locking;
	auto_free char *pin = pin_find();
	scoped(order) order = {.upgrade = true};

	locking->fits_machine = locking->allows_name = true;
	if ((pin ? locking_open(locking, false, err) : open_global(locking, err)) < 0 ||
	    find_old(upgrade, err) < 0)
		return -1;
	if (target) {
		spec_set_cuda(&upgrade->spec, target->cuda);
		upgrade->spec = spec_with_libraries(upgrade->spec, target);
	}
	order.request.spec = upgrade->spec;
	if (locking_plan(locking, &order, &(struct strv){0}, &upgrade->old, err) < 0)
		return -1;
	/* A pin of "latest" would select another version after the next install. */
	if (target && !target->cuda.count)
		spec_set_cuda(&upgrade->spec, version_cut(locking->lock.items->cuda, 2));
	order.upgrade = false;
	order.lock = &locking->lock;
	if (install_into_root(locking->context, &order, &upgrade->installation, err) < 0)
		return -1;
	/* An install warns only when it makes a new prefix. */
	return upgrade->installation.is_new
		       ? 0
		       : install_warn_of_misfit(locking->context, &upgrade->installation.prefix.receipt.plan,
						err);
}

int upgrade_commit(struct upgrade *upgrade, struct error *err)
{
	struct locking *locking = &upgrade->locking;
	const struct prefix *prefix = &upgrade->installation.prefix;
	scoped(prefix) match = {0};

	if (prefix_match(locking->context->roots, &upgrade->spec, NULL, &match, err) < 0)
		return -1;

	bool spec_selects_it = text_is(match.folder, prefix->folder);

	if (locking->pinned.origin == ORIGIN_GLOBAL && !spec_selects_it)
		upgrade->spec = spec_of_name(prefix->name);
	/* A project that had no lock gets one only if the pin alone would select another prefix. */
	if (locking->pinned.origin == ORIGIN_GLOBAL || (!locking->pinned.lock.len && spec_selects_it))
		lockfile_clear(&locking->lock);

	int result = locking_write_with_pin(locking, &upgrade->spec, err);
	struct error ignored;
	struct spec written;

	/* Once the pin has moved, the prefix must stay, even if writing the lock failed. */
	upgrade->is_committed = result == 0 || (pin_read(locking->pinned.file, &written, &ignored) == 0 &&
						!text_is(written.text, locking->pinned.spec.text));
	return result;
}

static void remove_new_prefix(const struct context *context, const struct prefix *prefix)
{
	scoped(workspace) workspace = {.reporter = context->reporter};
	struct error err;
	bool removed;

	if (workspace_open(&workspace, prefix->root, "upgrade", &err) < 0 ||
	    lost_found_save_prefix(&(struct lost_found){prefix->root, context->reporter}, prefix->folder,
				   &err) < 0 ||
	    assemble_withdraw(prefix->folder, &err) < 0 ||
	    assemble_finish_removal(prefix->folder, &removed, &err) < 0)
		report(context->reporter, "warning: %s; 'cudaenv uninstall %s' removes the new prefix",
		       err.message, prefix->name);
	else
		workspace_try_settle(&workspace, context->roots);
}

void upgrade_clear(struct upgrade *upgrade)
{
	if (!upgrade->is_committed && upgrade->installation.is_new && upgrade->installation.prefix.name)
		remove_new_prefix(upgrade->locking.context, &upgrade->installation.prefix);
	locking_clear(&upgrade->locking);
	prefix_clear(&upgrade->old);
	installation_clear(&upgrade->installation);
}
