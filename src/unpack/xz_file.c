#include "unpack/xz_file.h"
#include "base/interrupt.h"
#include "unpack/limits.h"

#include <sys/param.h>
#include <unistd.h>

#define PIECE MIB

static int decode_here(struct xz_file *file, const struct xz_block *block, struct bytes *out,
		       struct error *err)
{
	if (file->decoded_to <= block->offset) {
		file->decoded_to = block->offset;
		if (xz_decoder_start(file->decoder, file->input, block, err) < 0)
			return -1;
	}
	/* Skipped bytes inside a block must still be decoded. */
	for (bool catching_up = true; catching_up; file->decoded_to += (int64_t)out->len) {
		catching_up = file->decoded_to < file->position;

		int64_t until = catching_up ? file->position : block->offset + block->size;

		*out = (struct bytes){file->piece, (size_t)MIN(PIECE, until - file->decoded_to)};
		if (interrupt_check(err) < 0 ||
		    xz_decoder_read(file->decoder, file->piece, out->len, err) < 0)
			return -1;
	}
	return 0;
}

/* Waits for `size` bytes of the file, and adds the blocks that they reveal to the index. */
static int catch_up(struct xz_file *file, int64_t size, struct error *err)
{
	int fd = file->input.fd;

	if (file->arrived == GROWING_FILE_COMPLETE)
		return 0;
	if (watch_wait(file->input.watch, size, &file->arrived, err) < 0)
		return -1;
	if (file->arrived == GROWING_FILE_COMPLETE)
		return xz_index_read(fd, lseek(fd, 0, SEEK_END), &file->index, err);
	if (file->arrived >= file->next_header)
		file->next_header = xz_index_scan(fd, file->arrived, &file->index);
	return 0;
}

static int read_block(struct xz_file *file, struct bytes *out, struct error *err)
{
	while (file->current + 1 < file->index.len &&
	       file->index.items[file->current + 1].offset <= file->position)
		file->current++;

	struct xz_block block = file->index.items[file->current];
	bool pooled = file->window && block.size <= XZ_POOL_LARGEST_BLOCK;

	if (pooled && catch_up(file, xz_block_end(&block), err) < 0)
		return -1;
	while (file->window && file->handed < file->index.len &&
	       xz_block_end(&file->index.items[file->handed]) <= file->arrived)
		xz_window_add(file->window, &file->index.items[file->handed++]);
	return pooled ? xz_window_read(file->window, file->current, file->position - block.offset, out, err)
		      : decode_here(file, &block, out, err);
}

static int next(struct stream *self, struct bytes *out, struct error *err)
{
	struct xz_file *file = (struct xz_file *)self;

	*out = (struct bytes){0};
	if (catch_up(file, 0, err) < 0)
		return -1;
	/*
	 * The index at the end of the file has arrived and lists several blocks, so stop decoding
	 * sequentially.
	 */
	if (file->index.len > 1)
		xz_filter_clear(&file->in_order);
	while (!file->in_order.decoder && file->position >= xz_index_size(&file->index)) {
		if (file->arrived == GROWING_FILE_COMPLETE)
			return file->position == xz_index_size(&file->index)
				       ? 0
				       : error_set(err, "it is truncated or damaged");
		if (catch_up(file, file->next_header, err) < 0)
			return -1;
	}
	if ((file->in_order.decoder ? stream_next(&file->in_order.stream, out, err)
				    : read_block(file, out, err)) < 0)
		return -1;
	file->position += (int64_t)out->len;
	return 0;
}

static int64_t skip(struct stream *self, int64_t count)
{
	struct xz_file *file = (struct xz_file *)self;

	if (file->in_order.decoder || count > LIMIT_UNPACKED_BYTES - file->position)
		return 0;
	file->position += count;
	return count;
}

int xz_file_open(struct xz_file *file, struct xz_input input, struct xz_pool *pool, struct error *err)
{
	*file = (struct xz_file){.stream = {.next = next, .skip = input.trusted ? skip : NULL},
				 .input = input,
				 .window = pool ? xz_window_open(pool, input) : NULL,
				 .decoder = xz_decoder_new(),
				 .piece = xmalloc(PIECE)};
	file->next_header = xz_index_scan(input.fd, 0, &file->index);
	if (catch_up(file, file->next_header, err) < 0)
		return -1;
	if (file->index.len)
		return 0;
	file_stream_init(&file->raw, input.fd);
	file->raw.watch = input.watch;
	return xz_filter_init(&file->in_order, &file->raw.stream, err);
}

void xz_file_expect(struct xz_file *file, int64_t offset)
{
	if (file->window)
		xz_window_expect(file->window, offset);
}

int xz_file_finish(struct xz_file *file, struct error *err)
{
	return file->input.trusted ? catch_up(file, GROWING_FILE_COMPLETE, err)
				   : stream_drain(&file->stream, err);
}

void xz_file_clear(struct xz_file *file)
{
	xz_filter_clear(&file->in_order);
	file_stream_clear(&file->raw);
	xz_window_close(take(file->window));
	xz_decoder_free(take(file->decoder));
	free(take(file->piece));
	xz_index_clear(&file->index);
	stream_clear(&file->stream);
}
