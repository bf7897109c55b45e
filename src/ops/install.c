#include "ops/install.h"
#include "base/folder.h"
#include "base/path.h"
#include "host/compat.h"
#include "ops/build.h"

#include <unistd.h>

/* A stand-alone tree's own store and downloads. While it is there, the tree is unfinished. */
#define WORK_FOLDER RECEIPT_FOLDER "/work"
enum {
	WARNING_PATIENCE_MS = 5000
};

static void warn(struct reporter *reporter, char *problem)
{
	if (problem)
		report(reporter, "warning: %s", problem);
	free(problem);
}

int install_warn_of_misfit(const struct plan *plan, struct reporter *reporter, struct error *err)
{
	scoped(compat) compat = {0};
	const struct platform *platform;
	struct driver driver;

	if (platform_find(plan->platform, &platform, err) < 0)
		return -1;
	if (!platform_is_native(platform))
		return 0;
	if (driver_probe(&driver, false, WARNING_PATIENCE_MS, err) < 0)
		return -1;
	compat_init(&compat);
	warn(reporter, compat_driver_problem(&compat, &driver, plan->cuda));
	for (size_t i = 0; i < driver.gpu_count; i++)
		if (!i || version_compare(driver.gpus[i].cc, driver.gpus[i - 1].cc) != 0)
			warn(reporter, compat_gpu_problem(&compat, &driver.gpus[i], plan->cuda));
	if (plan->cudnn.count)
		warn(reporter, compat_cudnn_problem(&compat, &driver, plan->cudnn, plan->cuda));
	return 0;
}

static int build_target(struct installation *installation, const struct workspace *workspace,
			const struct install_request *request, struct target *target, struct build *build,
			struct error *err)
{
	build->workspace = workspace;
	build->sources = installation->sources;
	build->compiler = (struct compiler_choice){.asked = request->host_compiler,
						   .offline = installation->sources->offline};
	if (!target->existing.name) {
		report(installation->reporter, "installing %s from %s", target->name,
		       target->receipt.plan.base ?: target->receipt.plan.source);
		if (install_warn_of_misfit(&target->receipt.plan, installation->reporter, err) < 0)
			return -1;
	}
	if (build_prefix(build, &target->receipt, err) < 0)
		return -1;
	installation->changed = build->changed;
	return 0;
}

/* A user who can write no root at all can still ask for what a shared one has. */
static int find_shared(struct installation *installation, const struct install_request *request,
		       struct error *err)
{
	struct spec spec = request->lock
				   ? spec_of(request->lock->items[0].cuda, request->lock->items[0].cudnn)
				   : request->spec;
	auto_free char *existing = path_existing_ancestor(installation->roots->own);

	if (access(existing, W_OK) == 0 || !install_request_is_plain(request) ||
	    (spec.kind == SPEC_NAME && spec.wants_cudnn))
		return 0;
	return prefix_match(installation->roots, &spec, request->lock, &installation->prefix, err);
}

int install_into_root(struct installation *installation, const struct install_request *request,
		      struct error *err)
{
	auto_free char *purpose = xasprintf("install %s", request->spec.text);
	scoped(workspace) workspace = {.jobs = installation->jobs, .reporter = installation->reporter};
	scoped(target) target = {0};
	scoped(build) build = {0};

	if (find_shared(installation, request, err) < 0)
		return -1;
	if (installation->prefix.name)
		return 0;
	if (workspace_open(&workspace, installation->roots->own, purpose, err) < 0)
		return -1;
	installation->sources->writes_cache = true;
	if (target_resolve(installation->roots, &workspace, installation->sources, request, &target, err) < 0)
		return -1;

	auto_free char *folder = roots_prefix_folder(workspace.root, target.name);

	build.folder = folder;
	if (target.is_foreign)
		installation->prefix = take(target.existing);
	else if (build_target(installation, &workspace, request, &target, &build, err) < 0 ||
		 prefix_open(workspace.root, target.name, &installation->prefix, err) < 0)
		return -1;
	return workspace_settle(&workspace, installation->roots, err);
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

static int fill_tree(struct installation *installation, const struct install_request *request,
		     const char *folder, const char *work, struct target *target, struct error *err)
{
	scoped(workspace) workspace = {.jobs = installation->jobs, .reporter = installation->reporter};
	scoped(build) build = {.folder = folder, .stands_alone = true};

	if (workspace_open(&workspace, work, "install --prefix", err) < 0 ||
	    target_resolve(NULL, &workspace, installation->sources, request, target, err) < 0)
		return -1;
	return build_target(installation, &workspace, request, target, &build, err);
}

int install_stand_alone(struct installation *installation, const struct install_request *request,
			const char *folder, struct error *err)
{
	auto_free char *work = path_join(folder, WORK_FOLDER);
	auto_free char *own = path_join(folder, RECEIPT_FOLDER);
	scoped(target) target = {0};
	scoped(strv) downloads = {0};
	bool existed = path_exists(folder);
	struct error ignored;

	if (text_is(request->host_compiler, "conda"))
		return error_of(
			err, ERROR_USAGE,
			"a stand-alone tree cannot use --host-compiler conda, which lives in cudaenv's root");
	if (roots_check_path(folder, err) < 0 || check_empty(folder, err) < 0)
		return -1;
	if (fill_tree(installation, request, folder, work, &target, err) == 0) {
		installation->prefix = (struct prefix){.name = take(target.name),
						       .folder = xstrdup(folder),
						       .path = xstrdup(folder),
						       .receipt = take(target.receipt)};
		return folder_remove(work, err);
	}
	/* What has been fetched is kept for the next run; a failure before that leaves nothing. */
	path_glob(&downloads, work, "{downloads,store}/*");
	if (!downloads.len && folder_remove(own, &ignored) == 0 && !existed)
		rmdir(folder);
	return -1;
}

void installation_release(struct installation *installation)
{
	prefix_release(&installation->prefix);
}
