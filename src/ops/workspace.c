#include "ops/workspace.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/lock.h"
#include "base/path.h"
#include "ops/shims.h"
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

static int remove_matching(const char *root, const char *pattern, struct error *err)
{
	scoped(strv) paths = {0};

	path_glob(&paths, root, pattern);
	vec_each (path, &paths)
		if (folder_remove(*path, err) < 0)
			return -1;
	return 0;
}

static int sweep_scratch(const char *root, struct error *err)
{
	auto_free char *path = path_join(root, "tmp/.lock");
	auto_fd int idle = lock_try(path, LOCK_EX | LOCK_NB);

	return idle < 0 ? 0 : remove_matching(root, "tmp/cudaenv-??????", err);
}

static int sweep(struct workspace *workspace, struct error *err)
{
	scoped(strv) folders = {0};

	/* By our own names alone, since a root may be a folder that holds other things too. */
	if (remove_matching(workspace->root, "{store,versions}/.*" FILE_TEMPORARY_SUFFIX, err) < 0 ||
	    sweep_scratch(workspace->root, err) < 0)
		return -1;
	path_glob(&folders, workspace->root, "versions/*");
	vec_each (folder, &folders) {
		bool removed;

		if (assemble_finish_removal(*folder, &removed, err) < 0)
			return -1;
		if (removed)
			strv_add(&workspace->removed, path_name(*folder));
	}
	return 0;
}

int workspace_open(struct workspace *workspace, const char *root, const char *purpose, struct error *err)
{
	auto_free char *lock = path_join(root, "lock");

	workspace->lock = -1;
	workspace->root = xstrdup(root);
	workspace->store = path_join(root, "store");
	workspace->downloads = path_join(root, "downloads");
	if (workspace_check_owner(root, err) < 0)
		return -1;
	if (folder_make(root, err) < 0 ||
	    lock_acquire(lock, purpose, workspace->reporter, &workspace->lock, err) < 0)
		return *err->hint || !err->errnum
			       ? -1
			       : error_hint(err, "set CUDAENV_ROOT to a folder that you can write");
	return inventory_check_schema(root, err) < 0 ? -1 : sweep(workspace, err);
}

int workspace_settle(const struct workspace *workspace, const struct roots *roots, struct error *err)
{
	return shims_refresh(roots, workspace->reporter, err) < 0
		       ? -1
		       : inventory_sync(workspace->root, false, workspace->reporter, err);
}

void workspace_try_settle(const struct workspace *workspace, const struct roots *roots)
{
	struct error err;

	if (workspace_settle(workspace, roots, &err) < 0)
		report(workspace->reporter, "warning: %s; 'cudaenv repair' catches up later", err.message);
}

void workspace_release(struct workspace *workspace)
{
	if (workspace->root)
		cleanup_fd(&workspace->lock);
	free(take(workspace->root));
	free(take(workspace->store));
	free(take(workspace->downloads));
	strv_release(&workspace->removed);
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
	if (make_scratch_in(scratch, setting("TMPDIR")) || make_scratch_in(scratch, "/tmp") ||
	    make_scratch_in(scratch, setting("HOME")))
		return 0;
	return error_from_errno(err, "cannot make a temporary folder in '%s', TMPDIR or /tmp", own);
}

void scratch_release(struct scratch *scratch)
{
	if (!scratch->path)
		return;
	staging_release(&(struct staging){take(scratch->path)});
	cleanup_fd(&scratch->lock);
}
