#include "store/audit.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "net/digest.h"
#include "store/assemble.h"
#include "store/journal.h"

enum {
	NAMED_IN_SUMMARY = 5
};

enum depth {
	DEPTH_SIZES,
	DEPTH_TOUCHED,
	DEPTH_HASHES,
};

struct search {
	const struct listing *files;
	struct strv *added;
};

static void note_if_added(void *context, const char *path, const struct stat *info)
{
	const struct search *search = context;

	(void)info;
	if (!path_below(path, RECEIPT_FOLDER) && !listing_find(search->files, path))
		strv_add(search->added, path);
}

int audit_find_added(const char *folder, const struct listing *files, struct strv *added, struct error *err)
{
	int result = folder_walk(folder, note_if_added, &(struct search){files, added}, err);

	strv_sort(added);
	return result;
}

/* Returns 1 if the file differs from its entry. */
static int compare(const struct listed *file, const char *path, const struct stat *info, bool thorough,
		   struct error *err)
{
	char sha256[SHA256_TEXT];

	if (file->target) {
		auto_free char *target = path_link_target(path);

		return !text_is(target, file->target);
	}
	if (!S_ISREG(info->st_mode) || info->st_size != file->size ||
	    (file->executable && !(info->st_mode & S_IXUSR)))
		return 1;
	if (!thorough)
		return 0;
	if (digest_file(path, sha256, err) < 0)
		return err->kind == ERROR_INTERRUPTED ? -1 : 1;
	return !text_is(sha256, file->sha256);
}

static char *root_in_pc(const char *folder, const char *path)
{
	auto_free char *text = file_text(folder, path);
	scoped(strv) lines = {0};
	struct strbuf root = {0};

	strv_split(&lines, text, "\n");
	vec_each (line, &lines) {
		if (root.len || (!text_after(*line, "cudaroot=/") && !text_after(*line, "prefix=/")))
			continue;
		for (const char *c = strchr(*line, '/'); *c; c++) {
			c += c[0] == '\\' && c[1];
			strbuf_add(&root, c, 1);
		}
	}
	return root.data;
}

/* All .pc files name the same folder, so reading the first is enough. */
static char *moved_from(const char *folder, const struct listing *files)
{
	vec_each (file, files) {
		if (file->target || !text_after(file->path, "pkgconfig/"))
			continue;

		auto_free char *root = root_in_pc(folder, file->path);

		if (root)
			return path_same(root, folder) ? NULL : take(root);
	}
	return NULL;
}

static bool has_lost_target(const struct listed *file)
{
	struct stat info;

	return file->target && *file->target == '/' && lstat(file->target, &info) < 0;
}

/* A folder that someone replaced with a link leads out of the prefix, to files that are not cudaenv's. */
static bool is_behind(const struct strv *added, const char *path)
{
	auto_free char *ancestor = xstrdup(path);

	for (char *slash; (slash = strrchr(ancestor, '/'));) {
		*slash = '\0';
		if (strv_has_sorted(added, ancestor))
			return true;
	}
	return false;
}

/* A file of an interrupted change counts as changed only if it is none of the versions that cudaenv wrote. */
static int audit_journal(struct audit *audit, const char *folder, const struct listing *files,
			 const struct journal *journal, struct error *err)
{
	vec_each (relative, &journal->paths) {
		auto_free char *path = path_join(folder, *relative);
		const struct listed *listed = listing_find(files, *relative);
		struct stat info;

		if (lstat(path, &info) < 0 || S_ISDIR(info.st_mode) || is_behind(&audit->added, *relative))
			continue;

		int differs = listed ? compare(listed, path, &info, true, err) : 1;

		vec_each (version, &journal->versions)
			if (differs > 0 && text_is(version->path, *relative))
				differs = compare(version, path, &info, true, err);
		if (differs < 0)
			return -1;
		if (differs)
			strv_add(&audit->changed, *relative);
		strv_remove(&audit->added, *relative);
	}
	strv_sort(&audit->changed);
	return 0;
}

static int run(struct audit *audit, const char *folder, const struct listing *files, enum depth depth,
	       struct error *err)
{
	auto_free char *receipt = path_join(folder, RECEIPT_PATH);
	scoped(journal) journal = {0};
	struct stat written = {0}, info;

	stat(receipt, &written);
	journal_read(&journal, folder);
	audit->moved_from = moved_from(folder, files);
	audit->unfinished = path_holds(folder, JOURNAL_PATH);
	if (depth != DEPTH_SIZES && audit_find_added(folder, files, &audit->added, err) < 0)
		return -1;
	vec_each (file, files) {
		auto_free char *path = path_join(folder, file->path);

		if (lstat(path, &info) < 0 || S_ISDIR(info.st_mode) || is_behind(&audit->added, file->path)) {
			strv_add(&audit->missing, file->path);
			continue;
		}

		bool is_suspect = file->size < MIB || time_is_later(info.st_ctim, written.st_mtim);
		bool hash = depth == DEPTH_HASHES || (depth == DEPTH_TOUCHED && is_suspect);
		int differs = strv_has_sorted(&journal.paths, file->path)
				      ? 0
				      : compare(file, path, &info, hash, err);

		if (differs < 0)
			return -1;
		if (differs)
			strv_add(&audit->changed, file->path);
		else if (has_lost_target(file))
			strv_add(&audit->missing, file->path);
		else if (!file->target && info.st_nlink > 1 && !assemble_may_hard_link(file))
			strv_add(&audit->hard_linked, file->path);
	}
	return depth == DEPTH_SIZES ? 0 : audit_journal(audit, folder, files, &journal, err);
}

int audit_run(struct audit *audit, const char *folder, const struct listing *files, bool thorough,
	      struct error *err)
{
	return run(audit, folder, files, thorough ? DEPTH_HASHES : DEPTH_SIZES, err);
}

int audit_before_change(struct audit *audit, const char *folder, const struct listing *files,
			struct error *err)
{
	return run(audit, folder, files, DEPTH_TOUCHED, err);
}

bool audit_is_clean(const struct audit *audit)
{
	return !audit->missing.len && !audit->changed.len && !audit->added.len && !audit->moved_from;
}

char *audit_name_paths(const struct strv *paths, size_t at_most)
{
	struct strbuf out = {0};

	for (size_t i = 0; i < paths->len && i < at_most; i++) {
		const char *path = paths->items[i];
		auto_free char *escaped = text_has_control(path) ? text_escape(path, strlen(path)) : NULL;

		strbuf_printf(&out, "%s%s", i ? ", " : "", escaped ?: path);
	}
	if (paths->len > at_most)
		strbuf_printf(&out, " and %zu more", paths->len - at_most);
	return strbuf_detach(&out);
}

static void summarise(struct strbuf *out, const char *title, const struct strv *paths)
{
	auto_free char *names = audit_name_paths(paths, NAMED_IN_SUMMARY);

	if (!paths->len)
		return;
	strbuf_separate(out, "; ");
	strbuf_printf(out, "%s: %s", title, names);
}

char *audit_summary(const struct audit *audit)
{
	struct strbuf out = {0};

	summarise(&out, "changed", &audit->changed);
	summarise(&out, "missing", &audit->missing);
	summarise(&out, "added", &audit->added);
	if (audit->moved_from) {
		strbuf_separate(&out, "; ");
		strbuf_printf(&out, "it has been moved, and its .pc files still name %s", audit->moved_from);
	}
	return strbuf_detach(&out);
}

void audit_clear(struct audit *audit)
{
	strv_clear(&audit->missing);
	strv_clear(&audit->changed);
	strv_clear(&audit->added);
	strv_clear(&audit->hard_linked);
	free(take(audit->moved_from));
}
