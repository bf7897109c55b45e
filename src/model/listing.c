#include "model/listing.h"
#include "base/path.h"

#include <inttypes.h>

bool listed_path_is_valid(const char *path)
{
	if (text_has_control(path) || os_name_fault(path))
		return false;
	for (const char *part = path;;) {
		size_t len = strcspn(part, "/");

		if (len <= 2 && strspn(part, ".") >= len)
			return false;
		if (!part[len])
			return true;
		part += len + 1;
	}
}

bool listed_equal(const struct listed *a, const struct listed *b)
{
	return text_is(a->target, b->target) && a->executable == b->executable &&
	       text_is(a->sha256, b->sha256);
}

void listed_clear(struct listed *entry)
{
	free(take(entry->path));
	free(take(entry->target));
}

void listing_write(struct strbuf *out, const struct listing *listing)
{
	vec_each (entry, listing)
		if (entry->target)
			strbuf_printf(out, "link\t%s\t%s\n", entry->path, entry->target);
		else
			strbuf_printf(out, "file\t%s\t%s\t%" PRId64 "\t%s\n", entry->path,
				      entry->executable ? "x" : "-", entry->size, entry->sha256);
}

bool listing_owns_line(const char *line)
{
	return text_after(line, "file\t") || text_after(line, "link\t");
}

int listing_read_line(struct listing *listing, const char *line, struct error *err)
{
	scoped(strv) fields = {0};
	struct listed entry = {0};

	strv_fields(&fields, line, "\t");

	bool is_link = fields.len == 3 && text_is(fields.items[0], "link");
	bool is_file = fields.len == 5 && text_is(fields.items[0], "file") &&
		       text_to_count(fields.items[3], &entry.size) && sha256_is_valid(fields.items[4]);

	if (!(is_link || is_file) || !listed_path_is_valid(fields.items[1]))
		return error_of(err, ERROR_CORRUPT, "its list of files is damaged");
	entry.path = take(fields.items[1]);
	if (is_link) {
		entry.target = take(fields.items[2]);
	} else {
		entry.executable = text_is(fields.items[2], "x");
		memcpy(entry.sha256, fields.items[4], SHA256_TEXT);
	}
	*vec_push(listing) = entry;
	return 0;
}

static int compare(const void *a, const void *b)
{
	return strcmp(((const struct listed *)a)->path, ((const struct listed *)b)->path);
}

void listing_sort(struct listing *listing)
{
	vec_sort(listing, compare);
}

const struct listed *listing_find(const struct listing *listing, const char *path)
{
	struct listed key = {.path = (char *)path};

	return listing->len ? bsearch(&key, listing->items, listing->len, sizeof(key), compare) : NULL;
}

bool listing_overlaps(const struct listing *listing, const char *path)
{
	vec_each (entry, listing)
		if (path_below(entry->path, path) || path_below(path, entry->path))
			return true;
	return false;
}

int64_t listing_bytes(const struct listing *listing)
{
	int64_t bytes = 0;

	vec_each (entry, listing)
		bytes += entry->size;
	return bytes;
}

void listing_clear(struct listing *listing)
{
	vec_each (entry, listing)
		listed_clear(entry);
	free(take(*listing).items);
}
