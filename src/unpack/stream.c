#include "unpack/stream.h"
#include "base/interrupt.h"

#include <unistd.h>

enum {
	FILE_CHUNK = 256 * 1024
};

int stream_next(struct stream *stream, struct bytes *out, struct error *err)
{
	if (interrupt_check(err) < 0)
		return -1;
	if (stream->used == stream->held.len)
		return stream->next(stream, out, err);
	*out = (struct bytes){stream->held.data + stream->used, stream->held.len - stream->used};
	stream->used = stream->held.len;
	return 0;
}

int stream_peek(struct stream *stream, size_t len, struct bytes *out, struct error *err)
{
	for (struct bytes more = {.len = 1}; more.len && stream->held.len - stream->used < len;) {
		if (stream->next(stream, &more, err) < 0)
			return -1;
		strbuf_add(&stream->held, more.len ? more.data : "", more.len);
	}
	*out = (struct bytes){strbuf_text(&stream->held) + stream->used, stream->held.len - stream->used};
	return 0;
}

void stream_consume(struct stream *stream, size_t len)
{
	stream->used += len;
}

int64_t stream_skip(struct stream *stream, int64_t count)
{
	return stream->skip && stream->used == stream->held.len ? stream->skip(stream, count) : 0;
}

int stream_drain(struct stream *stream, struct error *err)
{
	for (struct bytes rest = {.len = 1}; rest.len;)
		if (stream_next(stream, &rest, err) < 0)
			return -1;
	return 0;
}

void stream_clear(struct stream *stream)
{
	strbuf_clear(&stream->held);
	stream->used = 0;
}

static int next_of_file(struct stream *self, struct bytes *out, struct error *err)
{
	struct file_stream *file = (struct file_stream *)self;

	if (watch_wait(file->watch, file->offset + FILE_CHUNK, NULL, err) < 0)
		return -1;

	ssize_t got = pread(file->fd, file->buffer, FILE_CHUNK, file->offset);

	if (got < 0)
		return error_from_errno(err, "cannot read it");
	file->offset += got;
	*out = (struct bytes){file->buffer, (size_t)got};
	return 0;
}

void file_stream_init(struct file_stream *file, int fd)
{
	*file = (struct file_stream){.stream.next = next_of_file, .fd = fd, .buffer = xmalloc(FILE_CHUNK)};
}

void file_stream_clear(struct file_stream *file)
{
	stream_clear(&file->stream);
	free(take(file->buffer));
}
