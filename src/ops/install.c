#include "ops/install.h"
#include "base/folder.h"
#include "base/path.h"
#include "ops/build.h"
#include "ops/from_store.h"
#include "resolve/selection_changes.h"
#include "select/forward_compat.h"
#include "source/conda.h"

#include <unistd.h>

/* A stand-alone tree's own store and downloads. While this folder exists, the tree is unfinished. */
#define WORK_FOLDER RECEIPT_FOLDER "/work"

int install_warn_of_misfit(struct context *context, const struct plan *plan, struct error *err)
{
	scoped(strv) misfits = {0};

	if (machine_misfits(&context->machine, plan, &misfits, err) < 0)
		return -1;
	vec_each (misfit, &misfits)
		report(context->reporter, "warning: %s", *misfit);
	return 0;
}

static int build_target(struct context *context, struct installation *installation,
			const struct workspace *workspace, const struct order *order, struct target *target,
			struct build *build, struct error *err)
{
	build->workspace = workspace;
	build->sources = &context->sources;
	build->compiler = (struct compiler_choice){.asked = order->host_compiler,
						   .offline = context->sources.offline,
						   .tree = build->stands_alone ? build->folder : NULL,
						   .channel = conda_named_channel(&context->sources)};
	if (!target->existing.name) {
		report(context->reporter, "installing %s from %s", target->name,
		       target->receipt.plan.base ?: target->receipt.plan.source);
		if (install_warn_of_misfit(context, &target->receipt.plan, err) < 0)
			return -1;
	}
	if (build_prefix(build, &target->receipt, err) < 0)
		return -1;
	installation->changed |= build->changed;
	installation->is_new |= !target->existing.name;
	return 0;
}

/* A user who cannot write to any data directory can still ask for a prefix that a shared one has. */
static int find_shared(struct context *context, struct installation *installation, const struct order *order,
		       struct error *err)
{
	auto_free char *existing = path_existing_ancestor(context->roots->own);
	scoped(start) start = {0};

	if (access(existing, W_OK) == 0)
		return 0;
	if (place_start(context->roots, &context->sources.catalog, order, &start, err) < 0)
		return -1;
	if (start.serves)
		installation->prefix = take(start.prefix);
	return 0;
}

/* The last step of every install: checks the receipt as it is on disk. */
static int confirm(struct context *context, const struct installation *installation,
		   const struct order *order, struct error *err)
{
	const struct prefix *prefix = &installation->prefix;
	auto_free char *unmet =
		contents_unmet(&context->sources.catalog, &prefix->receipt.plan, &order->request);

	if (unmet || (order->lock && !lockfile_satisfied(order->lock, &prefix->receipt.plan)))
		return error_set(err, "%s is not what was asked for: it %s", prefix->name,
				 unmet ?: "lacks archives that the lock lists");
	if (!components_find(&order->request.with, FORWARD_COMPAT_COMPONENT) || !prefix->root)
		return 0;

	struct version release = forward_compat_release(prefix->path);
	auto_free char *obstacle = release.count ? forward_compat_obstacle(release) : NULL;

	if (obstacle)
		report(context->reporter, "note: compat is not used on this machine: %s", obstacle);
	return 0;
}

static int make_prefix(struct context *context, struct installation *installation,
		       const struct workspace *workspace, const struct order *order, struct target *target,
		       struct error *err)
{
	auto_free char *folder = roots_prefix_folder(workspace->root, target->name);
	const struct plan *plan = &target->receipt.plan, *old = &target->existing.receipt.plan;
	scoped(build) build = {.folder = folder};
	scoped(selection_changes) selection_changes = {0};
	scoped(strv) notes = {0};

	if (!target->existing.name)
		selection_changes_record(&selection_changes, context->roots, plan);
	if (target->existing.name && memcmp(plan->libraries, old->libraries, sizeof(plan->libraries)) != 0) {
		selection_changes_record(&selection_changes, context->roots, plan);
		selection_changes_record(&selection_changes, context->roots, old);
	}
	if (build_target(context, installation, workspace, order, target, &build, err) < 0 ||
	    prefix_open(workspace->root, target->name, &installation->prefix, err) < 0)
		return -1;
	selection_changes_describe(&selection_changes, context->roots, &context->sources.catalog, &notes);
	vec_each (note, &notes)
		report(context->reporter, "note: %s", *note);
	return 0;
}

int install_into_root(struct context *context, const struct order *order, struct installation *installation,
		      struct error *err)
{
	auto_free char *purpose = xasprintf("install %s", order->request.spec.text);
	scoped(workspace) workspace = {.jobs = context->jobs, .reporter = context->reporter};
	scoped(target) target = {0};

	prefix_clear(&installation->prefix);
	if (find_shared(context, installation, order, err) < 0)
		return -1;
	if (installation->prefix.name)
		return confirm(context, installation, order, err);
	if (workspace_open(&workspace, context->roots->own, purpose, err) < 0)
		return -1;
	context->sources.writes_cache = true;
	if (decide(context, &workspace, order, &target, err) < 0)
		return -1;
	if (target.is_foreign)
		installation->prefix = take(target.existing);
	else if (make_prefix(context, installation, &workspace, order, &target, err) < 0)
		return -1;
	context->sources.writes_cache = false;
	return workspace_settle(&workspace, context->roots, err) < 0
		       ? -1
		       : confirm(context, installation, order, err);
}

static int check_empty(const char *folder, struct error *err)
{
	scoped(strv) names = {0};

	if (folder_list(folder, &names, err) < 0)
		return -1;
	strv_remove(&names, "lost+found");
	if (!names.len || path_holds(folder, WORK_FOLDER))
		return 0;
	error_set(err, "'%s' is not empty", folder);
	return error_hint(err, "--prefix takes a new or an empty folder");
}

static int fill_tree(struct context *context, struct installation *installation, const struct order *order,
		     const char *folder, const char *work, struct target *target, struct error *err)
{
	scoped(workspace) workspace = {.jobs = context->jobs, .reporter = context->reporter};
	scoped(build) build = {.folder = folder, .stands_alone = true};

	if (workspace_open(&workspace, work, "install --prefix", err) < 0 ||
	    decide(context, &workspace, order, target, err) < 0 ||
	    from_store_copy(context->roots, &target->receipt.plan, workspace.store, err) < 0)
		return -1;
	return build_target(context, installation, &workspace, order, target, &build, err);
}

int install_stand_alone(struct context *context, const struct order *order, const char *folder,
			struct installation *installation, struct error *err)
{
	auto_free char *work = path_join(folder, WORK_FOLDER);
	auto_free char *own = path_join(folder, RECEIPT_FOLDER);
	scoped(target) target = {0};
	scoped(strv) downloads = {0};
	bool existed = path_exists(folder);
	struct error ignored;

	if (roots_check_path(folder, err) < 0 || check_empty(folder, err) < 0)
		return -1;
	if (fill_tree(context, installation, order, folder, work, &target, err) == 0) {
		installation->prefix = (struct prefix){.name = take(target.name),
						       .folder = xstrdup(folder),
						       .path = xstrdup(folder),
						       .receipt = take(target.receipt)};
		return folder_remove(work, err) < 0 ? -1 : confirm(context, installation, order, err);
	}
	/*
	 * Anything that was fetched is kept for the next run. A failure before the first fetch leaves nothing
	 * behind.
	 */
	path_glob(&downloads, work, "{downloads,store}/*");
	if (!downloads.len && folder_remove(own, &ignored) == 0 && !existed)
		rmdir(folder);
	return -1;
}

void installation_clear(struct installation *installation)
{
	prefix_clear(&installation->prefix);
}
