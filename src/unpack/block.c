#include "unpack/block.h"

#include <archive.h>
#include <sys/param.h>

enum {
	LZ4_LONG = 15, /* a length that continues in the following bytes */
	LZ4_SHORTEST_MATCH = 4,
};

static size_t read_length(const struct mapping *block, size_t *at, size_t length)
{
	for (bool more = length == LZ4_LONG; more && *at < block->size; ++*at) {
		length += block->data[*at];
		more = block->data[*at] == UINT8_MAX;
	}
	return length;
}

/* Each sequence is a token, bytes to copy, and a repeat of earlier output. The last has no repeat. */
size_t block_decode_lz4(const struct mapping *block, unsigned char *out, size_t room)
{
	size_t at = 0, len = 0;

	while (at < block->size && len < room) {
		size_t token = block->data[at++];
		size_t literals = read_length(block, &at, token >> 4);

		literals = MIN(literals, MIN(block->size - at, room - len));
		memcpy(out + len, block->data + at, literals);
		at += literals;
		len += literals;
		if (block->size - at < 2)
			break;

		size_t distance = block->data[at] | (size_t)block->data[at + 1] << 8;

		at += 2;
		if (!distance || distance > len)
			break;
		for (size_t left = read_length(block, &at, token & LZ4_LONG) + LZ4_SHORTEST_MATCH;
		     left && len < room; left--, len++)
			out[len] = out[len - distance];
	}
	return len;
}

size_t block_decode_zstd(const struct mapping *block, unsigned char *out, size_t room)
{
	struct archive *archive = archive_read_new();
	struct archive_entry *entry;
	size_t len = 0;

	if (!archive)
		abort();
	archive_read_support_format_raw(archive);
	/* The result is a warning if libarchive would have to start the zstd program. */
	if (archive_read_support_filter_zstd(archive) == ARCHIVE_OK &&
	    archive_read_open_memory(archive, block->data, block->size) == ARCHIVE_OK &&
	    archive_read_next_header(archive, &entry) == ARCHIVE_OK)
		for (la_ssize_t got;
		     len < room && (got = archive_read_data(archive, out + len, room - len)) > 0;)
			len += (size_t)got;
	archive_read_free(archive);
	return len;
}
