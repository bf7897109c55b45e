#include "store/store.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "net/digest.h"

#define HEADING "cudaenv-store 1"

char *store_entry_name(const struct component *component, int cuda_major, bool is_static)
{
	const char *part = is_static ? "static" : "base";

	if (component->format == FORMAT_RUNFILE)
		return xasprintf("%s-%s-%s", component->sha256, component->name, part);
	if (component->format == FORMAT_DEB)
		return xasprintf("%s-cuda%d-%s", component->sha256, cuda_major, part);
	return xasprintf("%s-%s", component->sha256, part);
}

int store_open(const char *store, const char *name, struct store_entry *entry, struct error *err)
{
	auto_free char *path = xasprintf("%s/%s/index", store, name);
	scoped(strbuf) text = {0};
	scoped(strv) lines = {0};

	entry->files = xasprintf("%s/%s/files", store, name);
	if (file_read(path, 256 * MIB, &text, err) < 0)
		return -1;
	strv_split(&lines, text.data, "\n");
	if (!lines.len || !text_is(lines.items[0], HEADING) || !text_is(lines.items[lines.len - 1], "end"))
		return error_of(err, ERROR_CORRUPT, "'%s' is damaged", path);
	vec_each (line, &lines)
		if (text_after(*line, "label\t"))
			strv_add(&entry->labels, text_after(*line, "label\t"));
		else if (listing_owns_line(*line) && listing_read_line(&entry->listing, *line, err) < 0)
			return error_wrap(err, "cannot use '%s'", path);
	return 0;
}

void store_entry_clear(struct store_entry *entry)
{
	free(take(entry->files));
	listing_clear(&entry->listing);
	strv_clear(&entry->labels);
}

bool store_is_intact(const char *store, const char *name, bool thorough)
{
	auto_free char *index = xasprintf("%s/%s/index", store, name);
	scoped(store_entry) entry = {0};
	struct stat sealed, info;
	struct error ignored;

	if (stat(index, &sealed) < 0 || store_open(store, name, &entry, &ignored) < 0)
		return false;
	vec_each (file, &entry.listing) {
		auto_free char *path = path_join(entry.files, file->path);
		char sha256[SHA256_TEXT];

		if (file->target)
			continue;
		if (lstat(path, &info) < 0 || !S_ISREG(info.st_mode) || info.st_size != file->size ||
		    (file->executable && !(info.st_mode & S_IXUSR)))
			return false;
		if ((thorough || time_is_later(info.st_mtim, sealed.st_mtim)) &&
		    (digest_file(path, sha256, &ignored) < 0 || !text_is(sha256, file->sha256)))
			return false;
	}
	return true;
}

int store_discard(const char *store, const char *name, struct error *err)
{
	auto_free char *folder = path_join(store, name);
	auto_free char *index = path_join(folder, "index");

	/* The index goes first, so that a half-deleted entry is not mistaken for a complete one. */
	folder_unlock(folder);
	return file_remove(index, err) < 0 ? folder_abandon(folder, err) : folder_discard(folder, err);
}

int store_seal(const char *staging, const struct listing *files, const struct strv *labels, struct error *err)
{
	auto_free char *path = path_join(staging, "index");
	scoped(strbuf) text = {0};

	strbuf_puts(&text, HEADING "\n");
	vec_each (label, labels)
		strbuf_printf(&text, "label\t%s\n", *label);
	listing_write(&text, files);
	strbuf_puts(&text, "end\n");
	return file_create(path, text.data, text.len, 0444, err);
}
