/* Bytes in order, from a file, a decoder or a member of another archive. Streams stack. */
#pragma once

#include "base/error.h"
#include "base/strbuf.h"
#include "net/growing_file.h"

struct bytes {
	const char *data; /* valid until the next call on the stream */
	size_t len;       /* 0 at the end */
};

struct stream {
	int (*next)(struct stream *self, struct bytes *out, struct error *err);
	/* Optional. Passes over at most `count` bytes without producing them, and says how many. */
	int64_t (*skip)(struct stream *self, int64_t count);
	/* Optional. Like `next`, but into the caller's buffer, which saves a copy. `len` is 0 at the end. */
	int (*read)(struct stream *self, char *buffer, size_t room, size_t *len, struct error *err);
	/* What has been peeked at; the first `used` bytes of it are consumed. */
	struct strbuf held;
	size_t used;
};

must_check int stream_next(struct stream *stream, struct bytes *out, struct error *err);
/* Shows the first `len` bytes or more, fewer only if the stream ends. They end in a NUL, and are not
 * consumed. */
must_check int stream_peek(struct stream *stream, size_t len, struct bytes *out, struct error *err);
/* Consumes bytes that have been peeked at. */
void stream_consume(struct stream *stream, size_t len);
int64_t stream_skip(struct stream *stream, int64_t count);
must_check int stream_drain(struct stream *stream, struct error *err);
void stream_clear(struct stream *stream);

struct file_stream {
	struct stream stream;
	int fd;             /* borrowed */
	struct watch watch; /* set it for a file that is still arriving */
	int64_t offset;
	char *buffer;
};

void file_stream_init(struct file_stream *file, int fd);
void file_stream_clear(struct file_stream *file);
