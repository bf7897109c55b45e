#include "base/folder.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <unistd.h>

int folder_make(const char *path, struct error *err)
{
	if (path_is_folder(path))
		return 0;
	if (errno == ENOENT && path_has_folder(path) && !path_is_top(path) &&
	    folder_make_parent(path, err) < 0)
		return -1;
	if (mkdir(path, 0777) < 0 && !(errno == EEXIST && path_is_folder(path)))
		return error_from_errno(err, "cannot create the folder '%s'", path);
	return 0;
}

int folder_make_parent(const char *path, struct error *err)
{
	auto_free char *parent = path_parent(path);

	return folder_make(parent, err);
}

int folder_list(const char *path, struct strv *names, struct error *err)
{
	DIR *folder = opendir(path);

	if (!folder)
		return errno == ENOENT ? 0 : error_from_errno(err, "cannot read the folder '%s'", path);
	for (struct dirent *entry; errno = 0, (entry = readdir(folder));)
		if (!text_is(entry->d_name, ".") && !text_is(entry->d_name, ".."))
			strv_add(names, entry->d_name);

	int result = errno ? error_from_errno(err, "cannot read the folder '%s'", path) : 0;

	closedir(folder);
	strv_sort(names);
	return result;
}

int folder_sync_tree(const char *path, struct error *err)
{
	return os_sync_folder(path, true) < 0 ? error_from_errno(err, "cannot sync '%s'", path) : 0;
}

void folder_unlock(const char *path)
{
	struct stat info;

	if (lstat(path, &info) == 0 && S_ISDIR(info.st_mode) && (info.st_mode & S_IRWXU) != S_IRWXU)
		chmod(path, (info.st_mode & 07777) | S_IRWXU);
}

int folder_remove(const char *path, struct error *err)
{
	scoped(strv) names = {0};
	struct stat info;
	int result = 0;

	if (lstat(path, &info) < 0 || !S_ISDIR(info.st_mode))
		return file_remove(path, err);
	folder_unlock(path);
	/* Another user's folder may be unreadable, but can still be removed if it is empty. */
	if (folder_list(path, &names, err) < 0)
		return rmdir(path);
	vec_each (name, &names) {
		auto_free char *child = path_join(path, *name);

		result |= folder_remove(child, err);
	}
	return result == 0 && rmdir(path) < 0 ? error_from_errno(err, "cannot remove '%s'", path) : result;
}

int folder_abandon(const char *path, struct error *err)
{
	auto_free char *aside = NULL;

	for (int n = 1; !aside || path_exists(aside); n++) {
		auto_free char *numbered = xasprintf("%s.left%d", path, n);

		text_replace(&aside, staging_path(numbered));
	}
	return error_hint(err, "the remaining files are in '%s': delete that as its owner, or as root",
			  rename(path, aside) == 0 ? aside : path);
}

int folder_discard(const char *path, struct error *err)
{
	return folder_remove(path, err) < 0 ? folder_abandon(path, err) : 0;
}

int folder_need_idle(const char *path, struct error *err)
{
	auto_free char *used = os_find_in_use(path);

	if (!used)
		return 0;
	error_set(err, "a running program is using '%s', so nothing was changed", used);
	return error_hint(
		err,
		"close the programs that have loaded it, from this prefix or from one that shares the file");
}

int folder_need_space(const char *path, int64_t bytes, struct error *err)
{
	auto_free char *existing = path_existing_ancestor(path);
	int64_t available = os_free_space(existing);

	if (available < 0 || available >= bytes)
		return 0;
	error_set(err, "not enough space in '%s': %s needed, %s free", path, text_size(bytes).text,
		  text_size(available).text);
	return error_hint(err, "free some space ('cudaenv gc'), install less (--profile compiler), or set "
			       "CUDAENV_ROOT to another disk");
}

static int walk(const char *folder, size_t top_len, folder_visitor *visit, void *context, struct error *err)
{
	scoped(strv) names = {0};

	if (folder_list(folder, &names, err) < 0)
		return -1;
	vec_each (name, &names) {
		auto_free char *path = xasprintf("%s/%s", folder, *name);
		struct stat info;

		if (lstat(path, &info) < 0)
			continue;
		if (!S_ISDIR(info.st_mode))
			visit(context, path + top_len + 1, &info);
		else if (walk(path, top_len, visit, context, err) < 0)
			return -1;
	}
	return 0;
}

int folder_walk(const char *top, folder_visitor *visit, void *context, struct error *err)
{
	return walk(top, strlen(top), visit, context, err);
}

static void add_bytes(void *context, const char *path, const struct stat *info)
{
	(void)path;
	*(int64_t *)context += info->st_size;
}

int64_t folder_size(const char *path)
{
	struct stat info = {0};
	struct error unreadable;
	int64_t bytes = 0;

	if (lstat(path, &info) < 0 || !S_ISDIR(info.st_mode))
		return info.st_size;
	return folder_walk(path, add_bytes, &bytes, &unreadable) < 0 ? 0 : bytes;
}

char *staging_path(const char *destination)
{
	auto_free char *folder = path_parent(destination);

	return xasprintf("%s/.%s" FILE_TEMPORARY_SUFFIX, folder, path_name(destination));
}

int staging_init(struct staging *staging, char *path, struct error *err)
{
	staging->path = path;
	return folder_discard(path, err) < 0 && path_exists(path) ? -1 : folder_make(path, err);
}

int staging_commit(struct staging *staging, const char *destination, struct error *err)
{
	if (file_rename(staging->path, destination, err) < 0)
		return -1;
	free(take(staging->path));
	return 0;
}

void staging_clear(struct staging *staging)
{
	auto_free char *path = take(staging->path);
	struct error swept_later;

	if (path && folder_remove(path, &swept_later) < 0)
		return;
}
