#include "store/access.h"
#include "base/folder.h"
#include "base/path.h"
#include "model/receipt.h"
#include "select/program.h"

mode_t access_enter(const char *root)
{
	struct stat info;
	mode_t before = umask(0), granted = stat(root, &info) == 0 ? 0755 | (info.st_mode & S_IWGRP) : 0;

	umask(before & ~granted);
	return before;
}

static bool open_one(const char *path)
{
	struct stat info;

	if (lstat(path, &info) < 0 || S_ISLNK(info.st_mode))
		return false;

	mode_t wanted = info.st_mode | (info.st_mode & S_IXUSR ? 0555 : 0444);

	return wanted != info.st_mode && chmod(path, wanted & 07777) == 0;
}

static bool open_below(const char *folder)
{
	scoped(strv) names = {0};
	struct stat info;
	struct error unreadable;
	bool opened = false;

	if (lstat(folder, &info) < 0 || !S_ISDIR(info.st_mode) ||
	    folder_list(folder, &names, &unreadable) < 0)
		return false;
	vec_each (name, &names) {
		auto_free char *path = path_join(folder, *name);

		opened |= open_one(path);
		opened |= open_below(path);
	}
	return opened;
}

void access_repair_root(const char *root)
{
	scoped(strv) containers = {0};
	scoped(strv) trees = {0};

	/* Only cudaenv's own names, because the data directory may hold other things too. */
	path_glob(&containers, root, "{versions,store,compilers,shims,version,inventory.db,lock}");
	vec_each (path, &containers)
		open_one(*path);
	path_glob(&trees, root, "{store/*-base,store/*-static,compilers/gxx-*,shims/" SHIM_COPY "}");
	vec_each (path, &trees) {
		open_one(*path);
		open_below(*path);
	}
}

bool access_repair_prefix(const char *folder)
{
	auto_free char *own = path_join(folder, RECEIPT_FOLDER);
	/* A umask restricts both folders. If only the prefix's is restricted, that was on purpose. */
	bool opened = open_one(own);

	if (opened)
		open_one(folder);
	return open_below(folder) || opened;
}
