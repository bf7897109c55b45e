#include "store/audit.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "net/digest.h"
#include "store/assemble.h"

enum {
	NAMED_IN_SUMMARY = 5
};

struct search {
	const struct listing *files;
	const struct strv *journal;
	struct strv *added;
};

static void note_if_added(void *context, const char *path, const struct stat *info)
{
	const struct search *search = context;

	(void)info;
	if (!path_below(path, RECEIPT_FOLDER) && !listing_find(search->files, path) &&
	    !strv_has_sorted(search->journal, path))
		strv_add(search->added, path);
}

int audit_find_added(const char *folder, const struct listing *files, struct strv *added, struct error *err)
{
	scoped(strv) journal = {0};

	assemble_read_journal(folder, &journal);
	return folder_walk(folder, note_if_added, &(struct search){files, &journal, added}, err);
}

/* Returns 1 if it differs. */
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

/* All .pc files are written alike, so the first tells. */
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

int audit_run(struct audit *audit, const char *folder, const struct listing *files, bool thorough,
	      struct error *err)
{
	scoped(strv) journal = {0};

	assemble_read_journal(folder, &journal);
	audit->moved_from = moved_from(folder, files);
	audit->unfinished = path_holds(folder, ASSEMBLE_JOURNAL);
	vec_each (file, files) {
		auto_free char *path = path_join(folder, file->path);
		struct stat info;

		if (lstat(path, &info) < 0 || has_lost_target(file)) {
			strv_add(&audit->missing, file->path);
			continue;
		}

		int differs =
			strv_has_sorted(&journal, file->path) ? 0 : compare(file, path, &info, thorough, err);

		if (differs < 0)
			return -1;
		if (differs)
			strv_add(&audit->changed, file->path);
	}
	return thorough ? audit_find_added(folder, files, &audit->added, err) : 0;
}

bool audit_is_clean(const struct audit *audit)
{
	return !audit->missing.len && !audit->changed.len && !audit->added.len && !audit->moved_from;
}

static void summarise(struct strbuf *out, const char *title, const struct strv *paths)
{
	if (!paths->len)
		return;
	strbuf_separate(out, "; ");
	strbuf_printf(out, "%s: ", title);
	for (size_t i = 0; i < paths->len && i < NAMED_IN_SUMMARY; i++) {
		auto_free char *shown = text_has_control(paths->items[i])
						? text_escape(paths->items[i], strlen(paths->items[i]))
						: NULL;

		strbuf_printf(out, "%s%s", i ? ", " : "", shown ?: paths->items[i]);
	}
	if (paths->len > NAMED_IN_SUMMARY)
		strbuf_printf(out, " and %zu more", paths->len - NAMED_IN_SUMMARY);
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
	free(take(audit->moved_from));
}
