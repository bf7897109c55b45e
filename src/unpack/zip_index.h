/* The directory at a zip file's end. With it each member can be decoded alone, which libarchive cannot do. */
#pragma once

#include "base/error.h"

struct zip_entry {
	char *name;            /* as the archive has it, and unchecked */
	int64_t header_offset; /* of the local header before its data */
	int64_t file_size, size;
	uint32_t crc;
	bool deflated, executable;
};

struct zip_index {
	VEC(struct zip_entry);
};

must_check int zip_index_read(int fd, int64_t file_size, struct zip_index *index, struct error *err);
/* Where an entry's data starts in the file. */
must_check int zip_index_locate(int fd, const struct zip_entry *entry, int64_t *offset, struct error *err);
void zip_index_clear(struct zip_index *index);
