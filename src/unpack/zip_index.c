/* The layout is that of PKWARE's APPNOTE, section 4.3. */
#include "unpack/zip_index.h"
#include "unpack/limits.h"

#include <sys/param.h>
#include <unistd.h>

enum {
	LOCAL_HEADER = 30,
	CENTRAL_HEADER = 46,
	END_RECORD = 22,
	ZIP64_LOCATOR = 20,
	ZIP64_END_RECORD = 56,
	LONGEST_COMMENT = 65535,
	DEFLATE = 8,
};

static uint64_t number(const uint8_t *at, int bytes)
{
	uint64_t value = 0;

	while (bytes--)
		value = value << 8 | at[bytes];
	return value;
}

static bool read_record(int fd, uint64_t offset, uint8_t *out, size_t len, const char *mark)
{
	return pread(fd, out, len, (off_t)offset) == (ssize_t)len && memcmp(out, mark, 4) == 0;
}

static int damaged(struct error *err)
{
	return error_set(err, "it is a zip file that is truncated or damaged");
}

static bool find_directory(int fd, int64_t file_size, uint64_t *offset, uint64_t *size)
{
	ssize_t len = MIN(file_size, ZIP64_LOCATOR + END_RECORD + LONGEST_COMMENT), at = len - END_RECORD;
	auto_free uint8_t *tail = xmalloc((size_t)len + 1);
	uint8_t wide[ZIP64_END_RECORD];

	if (pread(fd, tail, (size_t)len, file_size - len) != len)
		return false;
	while (at >= 0 && memcmp(tail + at, "PK\5\6", 4) != 0)
		at--;
	if (at < 0)
		return false;
	*size = number(tail + at + 12, 4);
	*offset = number(tail + at + 16, 4);
	if (at < ZIP64_LOCATOR || memcmp(tail + at - ZIP64_LOCATOR, "PK\6\7", 4) != 0)
		return true;
	if (!read_record(fd, number(tail + at - ZIP64_LOCATOR + 8, 8), wide, sizeof(wide), "PK\6\6"))
		return false;
	*size = number(wide + 40, 8);
	*offset = number(wide + 48, 8);
	return true;
}

/* A field of all ones has its value in the extra block of type 1. */
static bool widen(struct zip_entry *entry, const uint8_t *extra, size_t len)
{
	int64_t *fields[] = {&entry->size, &entry->file_size, &entry->header_offset};
	size_t at = 0;

	while (at + 4 <= len && number(extra + at, 2) != 1)
		at += 4 + number(extra + at + 2, 2);
	at += 4;
	for (size_t i = 0; i < COUNT(fields); i++) {
		if (*fields[i] != UINT32_MAX)
			continue;
		if (at + 8 > len || number(extra + at, 8) > INT64_MAX / 4)
			return false;
		*fields[i] = (int64_t)number(extra + at, 8);
		at += 8;
	}
	return true;
}

/* Reads the header at `*at`, and moves behind it. */
static int read_entry(const uint8_t **at, const uint8_t *end, struct zip_entry *entry, struct error *err)
{
	const uint8_t *header = *at;

	if (end - header < CENTRAL_HEADER || memcmp(header, "PK\1\2", 4) != 0)
		return damaged(err);

	const uint8_t *name = header + CENTRAL_HEADER;
	size_t name_len = number(header + 28, 2), extra_len = number(header + 30, 2);
	size_t all = name_len + extra_len + number(header + 32, 2), method = number(header + 10, 2);

	if (all > (size_t)(end - name) || memchr(name, '\0', name_len))
		return damaged(err);
	if ((header[8] & 1) || (method && method != DEFLATE))
		return error_set(
			err,
			"it has a member that is encrypted, or compressed with a method other than deflate");
	*entry = (struct zip_entry){
		.name = xstrndup((const char *)name, name_len),
		.crc = (uint32_t)number(header + 16, 4),
		.file_size = (int64_t)number(header + 20, 4),
		.size = (int64_t)number(header + 24, 4),
		.header_offset = (int64_t)number(header + 42, 4),
		.deflated = method == DEFLATE,
		.executable = number(header + 40, 2) & 0111,
	};
	*at = name + all;
	return widen(entry, name + name_len, extra_len) ? 0 : damaged(err);
}

int zip_index_read(int fd, int64_t file_size, struct zip_index *index, struct error *err)
{
	uint64_t offset, size;

	if (!find_directory(fd, file_size, &offset, &size) || size > (uint64_t)file_size)
		return damaged(err);
	if (size > LIMIT_ZIP_DIRECTORY)
		return error_set(err, "its directory is larger than the limit of %d MiB",
				 (int)(LIMIT_ZIP_DIRECTORY / MIB));

	auto_free uint8_t *directory = xmalloc(size + 1);

	if (pread(fd, directory, size, (off_t)offset) != (ssize_t)size)
		return damaged(err);
	for (const uint8_t *at = directory; at < directory + size;)
		if (read_entry(&at, directory + size, vec_push(index), err) < 0)
			return -1;
	return 0;
}

int zip_index_locate(int fd, const struct zip_entry *entry, int64_t *offset, struct error *err)
{
	size_t name_len = strlen(entry->name);
	auto_free uint8_t *header = xmalloc(LOCAL_HEADER + name_len);

	if (!read_record(fd, (uint64_t)entry->header_offset, header, LOCAL_HEADER + name_len, "PK\3\4"))
		return damaged(err);
	/* No checksum covers the names, and a scanner may have read the other one. */
	if (number(header + 26, 2) != name_len || memcmp(header + LOCAL_HEADER, entry->name, name_len) != 0)
		return error_set(err,
				 "it is a zip file whose directory and header disagree on a member's name");
	*offset = entry->header_offset + LOCAL_HEADER +
		  (int64_t)(number(header + 26, 2) + number(header + 28, 2));
	return 0;
}

void zip_index_clear(struct zip_index *index)
{
	vec_each (entry, index)
		free(entry->name);
	free(take(*index).items);
}
