#include "store/assemble.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "store/journal.h"

#include <errno.h>
#include <unistd.h>

#define REMOVAL_MARK RECEIPT_FOLDER "/removed"

/* The ways to place a file that may be a hard link, and one that may not. Both try a reflink first. */
struct methods {
	struct sharing links, copies;
};

bool assemble_may_hard_link(const struct listed *file)
{
	return file->size >= MIB &&
	       (file->executable || text_matches(file->path, "*.so *.so.* *.a *.dll *.lib *.exe"));
}

static int make_entry(const struct laid *laid, const char *path, struct methods *sharing, struct error *err)
{
	mode_t mode = laid->entry.executable ? 0555 : 0444;

	if (interrupt_check(err) < 0)
		return -1;
	if (laid->entry.target)
		return symlink(laid->entry.target, path) < 0
			       ? error_from_errno(err, "cannot create '%s'", path)
			       : 0;
	if (laid->text)
		return file_create(path, laid->text, (size_t)laid->entry.size, mode, err);
	if (laid->borrowed)
		return file_share(laid->source, path, mode, &(struct sharing){.no_hard_link = true}, err);
	if (!assemble_may_hard_link(&laid->entry))
		return file_share(laid->source, path, mode, &sharing->copies, err);
	/* A hard link has the stored file's mode, which an earlier cudaenv left to the umask. */
	chmod(laid->source, mode);
	return file_share(laid->source, path, mode, &sharing->links, err);
}

static int write_new_receipt(const char *folder, const struct receipt *receipt, struct error *err)
{
	auto_free char *path = path_join(folder, RECEIPT_PATH);
	scoped(strbuf) text = {0};

	receipt_format(&text, receipt);
	return folder_make_parent(path, err) < 0 ? -1 : file_create(path, text.data, text.len, 0666, err);
}

int assemble_new(const char *folder, const struct layout *layout, const struct receipt *receipt,
		 struct error *err)
{
	auto_free char *made = NULL;
	scoped(staging) staging = {0};
	struct methods sharing = {.copies.no_hard_link = true};

	if (path_exists(folder)) {
		error_set(err, "'%s' already exists, and is not a cudaenv prefix (it has no receipt)",
			  folder);
		return error_hint(err, "move it elsewhere, or remove it");
	}
	if (staging_init(&staging, staging_path(folder), err) < 0)
		return -1;
	vec_each (laid, layout) {
		auto_free char *path = path_join(staging.path, laid->entry.path);
		auto_free char *parent = path_parent(path);

		if ((!text_is(parent, made) && folder_make(parent, err) < 0) ||
		    make_entry(laid, path, &sharing, err) < 0)
			return -1;
		text_replace(&made, take(parent));
	}
	if (write_new_receipt(staging.path, receipt, err) < 0 || folder_sync_tree(staging.path, err) < 0)
		return -1;
	return staging_commit(&staging, folder, err);
}

/* Like folder_make_parent, but a link or a file in the way is removed, never written through. */
static int clear_way(const char *folder, const char *relative, struct error *err)
{
	auto_free char *path = path_join(folder, relative);
	struct stat info;

	for (char *slash = path + strlen(folder); (slash = strchr(slash + 1, '/')); *slash = '/') {
		*slash = '\0';
		if ((lstat(path, &info) == 0 && !S_ISDIR(info.st_mode) && file_remove(path, err) < 0) ||
		    folder_make(path, err) < 0)
			return -1;
	}
	return lstat(path, &info) == 0 && S_ISDIR(info.st_mode) ? folder_remove(path, err) : 0;
}

/*
 * Each file is complete and synced before its rename, so that a running compile sees the old one or the new.
 */
static int add_files(const char *folder, const struct layout *layout, const struct strv *paths,
		     struct error *err)
{
	scoped(staging) incoming = {0};
	struct methods sharing = {.copies.no_hard_link = true};

	if (staging_init(&incoming, path_join(folder, RECEIPT_FOLDER "/incoming"), err) < 0)
		return -1;
	for (size_t i = 0; i < paths->len; i++) {
		const struct laid *laid = layout_find(layout, paths->items[i]);
		auto_free char *staged = xasprintf("%s/%zu", incoming.path, i);

		if (laid && make_entry(laid, staged, &sharing, err) < 0)
			return -1;
	}
	if (folder_sync_tree(incoming.path, err) < 0)
		return -1;
	/* Backward, so that bin/ changes after the folders that its programs use. */
	for (size_t i = paths->len; i--;) {
		auto_free char *staged = xasprintf("%s/%zu", incoming.path, i);
		auto_free char *path = path_join(folder, paths->items[i]);

		if (!layout_find(layout, paths->items[i]))
			continue;
		if (clear_way(folder, paths->items[i], err) < 0)
			return -1;
		if (rename(staged, path) < 0)
			return error_from_errno(err, "cannot write '%s'", path);
	}
	return folder_remove(incoming.path, err) < 0 ? -1 : folder_sync_tree(folder, err);
}

static bool is_behind_entry(const struct layout *layout, const char *path)
{
	auto_free char *ancestor = xstrdup(path);

	for (char *slash; !layout_find(layout, ancestor); *slash = '\0')
		if (!(slash = strrchr(ancestor, '/')))
			return false;
	return true;
}

static int remove_files(const char *folder, const struct layout *layout, const struct strv *paths,
			struct error *err)
{
	vec_each (relative, paths) {
		auto_free char *path = path_join(folder, *relative);

		if (is_behind_entry(layout, *relative))
			continue;
		if (file_remove(path, err) < 0 && err->errnum != EISDIR)
			return -1;
		/* Also removes the folders that this leaves empty. */
		for (char *slash; (slash = strrchr(path, '/')) > path + strlen(folder);) {
			*slash = '\0';
			if (rmdir(path) == 0 || errno == ENOENT)
				continue;
			if (errno != ENOTEMPTY && errno != EEXIST && errno != ENOTDIR)
				return error_from_errno(err, "cannot remove '%s'", path);
			break;
		}
	}
	return folder_sync_tree(folder, err);
}

static void add_changing_paths(const struct listing *old, const struct listing *new,
			       const struct strv *damaged, struct strv *paths)
{
	scoped(strv) added = {0};

	vec_each (file, new) {
		const struct listed *before = listing_find(old, file->path);

		if (!before || !listed_equal(before, file) || strv_has_sorted(damaged, file->path))
			strv_add(&added, file->path);
	}
	vec_each (file, old)
		if (!listing_find(new, file->path))
			strv_add(&added, file->path);
	vec_each (path, paths)
		strv_remove(&added, *path);
	strv_add_all(paths, (const char *const *)added.items);
	strv_sort(paths);
}

int assemble_change(const char *folder, const struct layout *layout, const struct receipt *receipt,
		    const struct listing *old, const struct strv *damaged, struct error *err)
{
	auto_free char *journal_path = path_join(folder, JOURNAL_PATH);
	scoped(journal) journal = {0};

	journal_read(&journal, folder);
	add_changing_paths(old, &receipt->files, damaged, &journal.paths);
	vec_each (relative, &journal.paths) {
		auto_free char *path = path_join(folder, *relative);

		if (folder_need_idle(path, err) < 0)
			return -1;
	}
	if (journal_write(&journal, folder, old, &receipt->files, err) < 0 ||
	    add_files(folder, layout, &journal.paths, err) < 0 || receipt_write(folder, receipt, err) < 0 ||
	    remove_files(folder, layout, &journal.paths, err) < 0)
		return -1;
	return file_remove(journal_path, err);
}

int assemble_withdraw(const char *folder, struct error *err)
{
	auto_free char *own = path_join(folder, RECEIPT_FOLDER);
	auto_free char *receipt = path_join(folder, RECEIPT_PATH);
	auto_free char *mark = path_join(folder, REMOVAL_MARK);

	folder_unlock(own);
	/* The receipt is renamed and not the folder, which overlayfs refuses for one in a lower layer. */
	if (file_rename(receipt, mark, err) == 0 || path_exists(mark))
		return 0;
	if (err->errnum != ENOSPC && err->errnum != EDQUOT && err->errnum != EXDEV)
		return -1;
	return file_remove(receipt, err) < 0 ? -1 : folder_discard(folder, err);
}

static int remove_all_but(const char *folder, const char *kept, struct error *err)
{
	scoped(strv) names = {0};

	folder_unlock(folder);

	int result = folder_list(folder, &names, err);

	vec_each (name, &names) {
		auto_free char *path = path_join(folder, *name);

		if (!text_is(*name, kept))
			result |= folder_remove(path, err);
	}
	return result;
}

int assemble_finish_removal(const char *folder, bool *removed, struct error *err)
{
	auto_free char *own = path_join(folder, RECEIPT_FOLDER);

	if (!path_holds(folder, REMOVAL_MARK)) {
		/* The mark is deleted last, so at most two empty folders are left. */
		if (!path_holds(folder, RECEIPT_PATH))
			rmdir(own);
		*removed = !path_exists(own) && rmdir(folder) == 0;
		return 0;
	}
	*removed = true;

	/* Both are tried, so that as much as possible is freed. */
	int result = remove_all_but(folder, RECEIPT_FOLDER, err);

	result |= remove_all_but(own, path_name(REMOVAL_MARK), err);
	return result < 0 ? folder_abandon(folder, err) : folder_discard(folder, err);
}
