#include "unpack/reader.h"
#include "unpack/sniff.h"

#include <archive.h>
#include <archive_entry.h>
#include <sys/param.h>
#include <unistd.h>

static int failure(struct reader *reader, struct error *err)
{
	if (!reader->source_failed)
		return error_set(err, "it is truncated or damaged (%s)",
				 archive_error_string(reader->archive) ?: "no detail");
	*err = reader->source_error;
	return -1;
}

static la_ssize_t read_source(struct archive *archive, void *context, const void **buffer)
{
	struct reader *reader = context;
	struct bytes bytes;

	(void)archive;
	reader->source_failed =
		reader->source_failed || stream_next(reader->source, &bytes, &reader->source_error) < 0;
	if (reader->source_failed)
		return ARCHIVE_FATAL;
	*buffer = bytes.data;
	return (la_ssize_t)bytes.len;
}

static la_int64_t skip_source(struct archive *archive, void *context, la_int64_t count)
{
	(void)archive;
	return stream_skip(((struct reader *)context)->source, count);
}

/* The holes of a sparse member come as zeros. */
static int next_of_member(struct stream *self, struct bytes *out, struct error *err)
{
	static const char zeros[65536];
	struct reader *reader = (struct reader *)self;

	while (!reader->after_hole.len && reader->produced >= reader->hole_end) {
		const void *data = NULL;
		la_int64_t offset = 0;
		int result =
			archive_read_data_block(reader->archive, &data, &reader->after_hole.len, &offset);

		if (result != ARCHIVE_OK && result != ARCHIVE_EOF)
			return failure(reader, err);
		reader->after_hole = (struct bytes){data, result == ARCHIVE_EOF ? 0 : reader->after_hole.len};
		reader->hole_end = result == ARCHIVE_EOF ? reader->size : offset;
		if (result == ARCHIVE_EOF)
			break;
	}
	if (reader->produced < reader->hole_end)
		*out = (struct bytes){
			zeros, (size_t)MIN((int64_t)sizeof(zeros), reader->hole_end - reader->produced)};
	else
		*out = take(reader->after_hole);
	reader->produced += (int64_t)out->len;
	return reader->produced > reader->size ? error_set(err, "a member is longer than its header says")
					       : 0;
}

static void start(struct reader *reader)
{
	reader->data.next = next_of_member;
	reader->archive = archive_read_new();
	if (!reader->archive)
		abort();
}

static int open_source(struct reader *reader, struct stream *source, struct error *err)
{
	reader->source = source;
	archive_read_support_format_tar(reader->archive);
	archive_read_support_format_ar(reader->archive);
	if (archive_read_open2(reader->archive, reader, NULL, read_source, skip_source, NULL) != ARCHIVE_OK)
		return failure(reader, err);
	return 0;
}

int reader_open_plain(struct reader *reader, struct stream *source, struct error *err)
{
	start(reader);
	return open_source(reader, source, err);
}

int reader_open(struct reader *reader, struct stream *source, struct error *err)
{
	struct bytes head;

	if (stream_peek(source, SNIFF_BYTES, &head, err) < 0)
		return -1;
	if (sniff_kind(head) == KIND_XZ)
		return xz_filter_init(&reader->xz, source, err) < 0
			       ? -1
			       : reader_open_plain(reader, &reader->xz.stream, err);
	start(reader);
	/* By name: "all" would let libarchive start other programs. */
	archive_read_support_filter_gzip(reader->archive);
	archive_read_support_filter_bzip2(reader->archive);
	archive_read_support_filter_zstd(reader->archive);
	if (open_source(reader, source, err) < 0)
		return -1;
	return archive_filter_count(reader->archive) > 2 ? error_set(err, "it is compressed more than once")
							 : 0;
}

static la_int64_t seek_zip(struct archive *archive, void *context, la_int64_t offset, int whence)
{
	struct file_stream *zip = &((struct reader *)context)->zip;

	(void)archive;
	offset += whence == SEEK_END ? lseek(zip->fd, 0, SEEK_END) : whence == SEEK_CUR ? zip->offset : 0;
	return offset < 0 ? ARCHIVE_FATAL : (zip->offset = offset);
}

int reader_open_zip(struct reader *reader, int fd, struct watch watch, struct error *err)
{
	if (watch_wait(watch, GROWING_FILE_COMPLETE, NULL, err) < 0)
		return -1;
	start(reader);
	archive_read_support_format_zip_seekable(reader->archive);
	if (reader->ignores_crc)
		archive_read_set_format_option(reader->archive, "zip", "ignorecrc32", "1");
	/* Not by its descriptor, which on Windows means nothing to a library with another C runtime. */
	file_stream_init(&reader->zip, fd);
	reader->source = &reader->zip.stream;
	archive_read_set_seek_callback(reader->archive, seek_zip);
	if (archive_read_open2(reader->archive, reader, NULL, read_source, NULL, NULL) != ARCHIVE_OK)
		return failure(reader, err);
	return 0;
}

static enum member_type type_of(struct archive_entry *entry)
{
	if (archive_entry_hardlink(entry))
		return MEMBER_HARD_LINK;
	switch (archive_entry_filetype(entry)) {
	case AE_IFREG:
	case 0: /* members of an ar archive may have none */
		return MEMBER_FILE;
	case AE_IFDIR:
		return MEMBER_FOLDER;
	case AE_IFLNK:
		return MEMBER_SYMLINK;
	default:
		return MEMBER_SPECIAL;
	}
}

int reader_next(struct reader *reader, struct member *member, struct error *err)
{
	struct archive_entry *entry;
	int result = archive_read_next_header(reader->archive, &entry);

	*member = (struct member){.type = MEMBER_END};
	/* An xz stream proves itself only at its very end. */
	if (result == ARCHIVE_EOF)
		return reader->xz.decoder ? stream_drain(reader->source, err) : 0;
	/* A warning is a name that the locale cannot spell; its bytes are still there. */
	if (result != ARCHIVE_OK && result != ARCHIVE_WARN)
		return failure(reader, err);
	*member = (struct member){
		.type = type_of(entry),
		.name = archive_entry_pathname(entry),
		.target = archive_entry_hardlink(entry) ?: archive_entry_symlink(entry) ?: "",
		.executable = archive_entry_perm(entry) & 0111,
		.size = archive_entry_size(entry),
		.offset = archive_filter_bytes(reader->archive, 0),
		.data = &reader->data,
	};
	if (!member->name || member->size < 0)
		return error_set(err, "a member has no readable name or size");
	stream_clear(&reader->data);
	reader->produced = reader->hole_end = 0;
	reader->after_hole = (struct bytes){0};
	reader->size = member->size;
	return 0;
}

void reader_clear(struct reader *reader)
{
	archive_read_free(take(reader->archive));
	xz_filter_clear(&reader->xz);
	file_stream_clear(&reader->zip);
	stream_clear(&reader->data);
}
