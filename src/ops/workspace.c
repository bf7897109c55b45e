#include "ops/workspace.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/lock.h"
#include "base/path.h"
#include "ops/clean_addresses.h"
#include "ops/modulefiles.h"
#include "ops/shims.h"
#include "store/access.h"
#include "store/assemble.h"
#include "store/inventory.h"

#include <sys/file.h>
#include <unistd.h>

int workspace_check_owner(const char *root, struct error *err)
{
	auto_free char *existing = path_existing_ancestor(root);
	struct stat info;

	if (geteuid() != 0 || !setting("SUDO_UID") || stat(existing, &info) < 0 || info.st_uid == 0)
		return 0;
	error_set(err, "'%s' belongs to another user, and sudo would leave root's files in it", existing);
	return error_hint(err, "run this without sudo; only 'cudaenv switch' needs it");
}

/* A leftover that cannot be deleted blocks nothing, so it gets only a warning. */
static void sweep_matching(const struct workspace *workspace, const char *pattern)
{
	scoped(strv) paths = {0};
	struct error err;

	path_glob(&paths, workspace->root, pattern);
	vec_each (path, &paths)
		if (folder_remove(*path, &err) < 0)
			report(workspace->reporter, "warning: %s; delete '%s' as its owner, or as root",
			       err.message, *path);
}

static void sweep(struct workspace *workspace)
{
	auto_free char *scratch_lock = path_join(workspace->root, "tmp/.lock");
	auto_fd int scratch_idle = lock_try(scratch_lock, LOCK_EX | LOCK_NB);
	scoped(strv) folders = {0};

	/* Only cudaenv's own names, because the data directory may hold other things too. */
	sweep_matching(workspace, "{store,versions,downloads,compilers}/.*" FILE_TEMPORARY_SUFFIX);
	if (scratch_idle >= 0)
		sweep_matching(workspace, "tmp/cudaenv-??????");
	path_glob(&folders, workspace->root, "versions/*");
	vec_each (folder, &folders) {
		struct error err;
		bool removed;

		if (assemble_finish_removal(*folder, &removed, &err) < 0)
			report(workspace->reporter, "warning: %s; %s", err.message, err.hint);
		if (removed)
			strv_add(&workspace->removed, path_name(*folder));
	}
}

void workspace_list_names(const char *root, struct strv *names)
{
	scoped(strv) folders = {0};

	path_glob(&folders, root, "versions/*");
	vec_each (folder, &folders)
		if (path_holds(*folder, RECEIPT_PATH))
			strv_add(names, path_name(*folder));
}

int workspace_open(struct workspace *workspace, const char *root, const char *purpose, struct error *err)
{
	auto_free char *lock = path_join(root, "lock");

	if (workspace_check_owner(root, err) < 0)
		return -1;
	workspace->lock = -1;
	workspace->root = xstrdup(root);
	workspace->store = path_join(root, "store");
	workspace->downloads = path_join(root, "downloads");

	int made = folder_make(root, err);

	workspace->umask = access_enter(root);
	if (made < 0 || lock_acquire(lock, purpose, workspace->reporter, &workspace->lock, err) < 0)
		return *err->hint || !err->errnum
			       ? -1
			       : error_hint(err, "set CUDAENV_ROOT to a folder that you can write");
	if (inventory_check_schema(root, err) < 0)
		return -1;
	sweep(workspace);
	clean_addresses(workspace);
	return 0;
}

int workspace_settle(const struct workspace *workspace, const struct roots *roots, struct error *err)
{
	modulefiles_refresh(roots, workspace->reporter);
	return shims_refresh(roots, workspace->reporter, err) < 0
		       ? -1
		       : inventory_sync(workspace->root, false, workspace->reporter, err);
}

void workspace_try_settle(const struct workspace *workspace, const struct roots *roots)
{
	struct error err;

	if (workspace_settle(workspace, roots, &err) < 0)
		report(workspace->reporter, "warning: %s; run 'cudaenv repair' later", err.message);
}

void workspace_clear(struct workspace *workspace)
{
	if (!workspace->root)
		return;
	cleanup_fd(&workspace->lock);
	umask(workspace->umask);
	free(take(workspace->root));
	free(take(workspace->store));
	free(take(workspace->downloads));
	strv_clear(&workspace->removed);
}

static bool make_scratch_in(struct scratch *scratch, const char *folder)
{
	auto_free char *path = folder ? path_join(folder, "cudaenv-XXXXXX") : NULL;

	scratch->path = path && mkdtemp(path) ? take(path) : NULL;
	return scratch->path;
}

int scratch_init(struct scratch *scratch, const char *root, struct error *err)
{
	auto_free char *own = path_join(root ?: "", "tmp");
	auto_free char *lock = path_join(own, ".lock");
	bool in_root = root && path_is_folder(root) && workspace_check_owner(root, err) == 0 &&
		       folder_make(own, err) == 0;

	scratch->lock = in_root ? lock_try(lock, LOCK_SH) : -1;
	if (scratch->lock >= 0 && make_scratch_in(scratch, own))
		return 0;
	cleanup_fd(&scratch->lock);
	if (make_scratch_in(scratch, setting("TMPDIR")) || make_scratch_in(scratch, OS_UNIX_TOP "/tmp") ||
	    make_scratch_in(scratch, setting(OS_HOME)))
		return 0;
	return error_from_errno(err, "cannot make a temporary folder in '%s', TMPDIR or /tmp", own);
}

void scratch_clear(struct scratch *scratch)
{
	if (!scratch->path)
		return;
	staging_clear(&(struct staging){take(scratch->path)});
	cleanup_fd(&scratch->lock);
}
