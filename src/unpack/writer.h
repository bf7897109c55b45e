/*
 * The one place where an archive's members reach the disk.
 *
 * It makes only folders and read-only regular files. Symbolic links are listed, with the path from
 * the top that they lead to, but not made; so no member can be written through one.
 */
#pragma once

#include "model/listing.h"
#include "unpack/stream.h"

struct writer {
	char *folder;
	struct listing files;
	void *by_path; /* a search tree over `files` */
};

/* `path` is in the component layout, and valid for a listing. */
must_check int writer_add_file(struct writer *writer, const char *path, bool executable, struct stream *data,
			       struct error *err);
/*
 * The same in two steps. The file gets the next number in `files`. Once no more are added, several
 * threads may fill one each.
 */
must_check int writer_reserve(struct writer *writer, const char *path, bool executable, struct error *err);
must_check int writer_fill(struct writer *writer, size_t number, struct stream *data, struct error *err);
/* Makes a hard link to a file that `holder` has written. */
must_check int writer_add_copy(struct writer *writer, const char *path, const struct writer *holder,
			       const struct listed *original, struct error *err);
/* If two links have the same name, the first is kept. */
void writer_add_link(struct writer *writer, const char *path, const char *target);
const struct listed *writer_find(const struct writer *writer, const char *path);
void writer_clear(struct writer *writer);
