#include "store/lost_found.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "model/receipt.h"
#include "net/digest.h"
#include "store/audit.h"
#include "store/store.h"

#include <unistd.h>

enum {
	NAMED_AT_MOST = 20
};

static bool same_contents(const char *a, const char *b)
{
	auto_free char *target_a = path_link_target(a);
	auto_free char *target_b = path_link_target(b);
	char hash_a[SHA256_TEXT], hash_b[SHA256_TEXT];
	struct error unreadable;

	if (target_a || target_b)
		return text_is(target_a, target_b);
	return path_same(a, b) || (file_size(a) == file_size(b) && digest_file(a, hash_a, &unreadable) == 0 &&
				   digest_file(b, hash_b, &unreadable) == 0 && text_is(hash_a, hash_b));
}

/* Appends "~" to each name that is taken. Returns NULL if an interrupted run has saved this file already. */
static char *free_place(const char *top, const char *path, const char *original)
{
	auto_free char *place = xstrdup(top);
	scoped(strv) names = {0};
	struct stat info;

	strv_split(&names, path, "/");
	vec_each (name, &names) {
		bool is_folder = name[1] != NULL;

		text_replace(&place, path_join(place, *name));
		while (lstat(place, &info) == 0 && !(is_folder && S_ISDIR(info.st_mode))) {
			if (!is_folder && same_contents(original, place))
				return NULL;
			text_replace(&place, xasprintf("%s~", place));
		}
	}
	return take(place);
}

/* Saves by hard link, which needs no space, or by copy if that is impossible. */
static int save_one(const char *top, const char *folder, const char *path, struct error *err)
{
	auto_free char *original = path_join(folder, path);
	auto_free char *target = path_link_target(original);
	auto_free char *place = free_place(top, path, original);
	struct stat info;

	if (!place)
		return 0;
	if (lstat(original, &info) < 0)
		return error_from_errno(err, "cannot read '%s'", original);
	if (folder_make_parent(place, err) < 0)
		return -1;
	if (target ? symlink(target, place) == 0 : link(original, place) == 0)
		return 0;
	if (target)
		return error_from_errno(err, "cannot create '%s'", place);

	auto_free char *partial = file_temporary_name(place);

	if (file_remove(partial, err) < 0 || file_share(original, partial, info.st_mode & 0777,
							&(struct sharing){.no_hard_link = true}, err) < 0)
		return -1;
	return file_rename(partial, place, err);
}

int lost_found_save(const struct lost_found *lost_found, const char *name, const char *folder,
		    const struct strv *paths, struct error *err)
{
	if (!paths->len)
		return 0;

	auto_free char *top = xasprintf("%s/lost+found/%s", lost_found->root, name);
	auto_free char *names = audit_name_paths(paths, NAMED_AT_MOST);

	for (size_t i = 0; !lost_found->dry_run && i < paths->len; i++)
		if (save_one(top, folder, paths->items[i], err) < 0) {
			error_wrap(err, "cannot save the added or changed files of '%s'", folder);
			return error_hint(err, "move or delete them yourself: %s", names);
		}
	if (!lost_found->dry_run && folder_sync_tree(top, err) < 0)
		return -1;
	report(lost_found->reporter, "%s %zu added or changed file%s in %s: %s",
	       lost_found->dry_run ? "would save" : "saved", paths->len, paths->len == 1 ? "" : "s", top,
	       names);
	return 0;
}

int lost_found_make_way(const struct lost_found *lost_found, const char *folder, const struct strv *added,
			const struct strv *changed, struct error *err)
{
	scoped(strv) paths = {0};

	strv_add_all(&paths, (const char *const *)changed->items);
	strv_add_all(&paths, (const char *const *)added->items);
	if (lost_found_save(lost_found, path_name(folder), folder, &paths, err) < 0)
		return -1;
	vec_each (relative, added) {
		auto_free char *path = path_join(folder, *relative);

		if (file_remove(path, err) < 0)
			return -1;
	}
	return 0;
}

int lost_found_save_prefix(const struct lost_found *lost_found, const char *folder, struct error *err)
{
	scoped(receipt) receipt = {0};
	scoped(audit) audit = {0};

	if (receipt_read_whole(folder, &receipt, err) < 0)
		report(lost_found->reporter, "warning: %s, so files that it does not list count as added",
		       err->message);
	if (audit_before_change(&audit, folder, &receipt.files, err) < 0)
		return -1;
	strv_add_all(&audit.changed, (const char *const *)audit.added.items);
	return lost_found_save(lost_found, path_name(folder), folder, &audit.changed, err);
}

int lost_found_save_entry(const struct lost_found *lost_found, const char *name, struct error *err)
{
	auto_free char *store = path_join(lost_found->root, "store");
	auto_free char *saved_as = path_join("store", name);
	scoped(store_entry) entry = {0};
	scoped(audit) audit = {0};
	scoped(strv) paths = {0};
	struct error half_deleted;

	if (store_open(store, name, &entry, &half_deleted) < 0)
		return 0;
	listing_sort(&entry.listing);
	if ((store_is_intact(store, name, false)
		     ? audit_find_added(entry.files, &entry.listing, &audit.added, err)
		     : audit_run(&audit, entry.files, &entry.listing, true, err)) < 0)
		return -1;
	strv_add_all(&audit.changed, (const char *const *)audit.added.items);
	vec_each (relative, &audit.changed) {
		auto_free char *path = path_join(entry.files, *relative);
		struct stat info;

		if (lstat(path, &info) == 0 && info.st_nlink == 1)
			strv_add(&paths, *relative);
	}
	return lost_found_save(lost_found, saved_as, entry.files, &paths, err);
}

struct newer_files {
	struct timespec since;
	struct strv *paths;
};

static void add_if_newer(void *context, const char *path, const struct stat *info)
{
	const struct newer_files *newer = context;

	if (time_is_later(info->st_mtim, newer->since))
		strv_add(newer->paths, path);
}

int lost_found_save_newer(const struct lost_found *lost_found, const char *folder, const char *mark,
			  struct error *err)
{
	auto_free char *mark_path = path_join(folder, mark);
	scoped(strv) paths = {0};
	struct stat info;

	if (stat(mark_path, &info) < 0)
		return 0;
	if (folder_walk(folder, add_if_newer, &(struct newer_files){info.st_mtim, &paths}, err) < 0)
		return -1;
	return lost_found_save(lost_found, path_name(folder), folder, &paths, err);
}
