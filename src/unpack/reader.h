/* The members of one tar, ar or zip archive, through libarchive. It only reads: writer.h writes. */
#pragma once

#include "unpack/xz_decode.h"

enum member_type {
	MEMBER_END,
	MEMBER_FILE,
	MEMBER_FOLDER,
	MEMBER_SYMLINK,
	MEMBER_HARD_LINK,
	MEMBER_SPECIAL,
};

/* Valid until the next member is read. Its names are as the archive has them, and unchecked. */
struct member {
	enum member_type type;
	const char *name, *target;
	bool executable;
	int64_t size;
	int64_t offset; /* of its data in the stream */
	struct stream *data;
};

struct reader {
	struct stream data; /* of the current member */
	struct archive *archive;
	struct stream *source;
	struct xz_filter xz;
	struct file_stream zip;
	int64_t produced, size;
	struct bytes after_hole;
	int64_t hole_end;
	bool source_failed;
	struct error source_error;
	bool ignores_crc; /* may be set before a zip is opened, if a hash of the whole file is checked */
};

/* A tar, compressed or not, or an ar archive. */
must_check int reader_open(struct reader *reader, struct stream *source, struct error *err);
/* The same for a stream that is known to be decoded already. */
must_check int reader_open_plain(struct reader *reader, struct stream *source, struct error *err);
/* A zip, which needs to seek for its modes and links, and so waits for the whole file. */
must_check int reader_open_zip(struct reader *reader, int fd, struct watch watch, struct error *err);
must_check int reader_next(struct reader *reader, struct member *member, struct error *err);
void reader_clear(struct reader *reader);
