#include "unpack/xz_file.h"
#include "base/interrupt.h"

#include <sys/param.h>
#include <unistd.h>

#define PIECE MIB

static int64_t total_size(const struct xz_index *index)
{
	return index->len ? index->items[index->len - 1].offset + index->items[index->len - 1].size : 0;
}

/* The block that holds `offset`, or the last. */
static size_t block_at(const struct xz_index *index, int64_t offset)
{
	size_t low = 0, high = index->len;

	while (high - low > 1) {
		size_t middle = low + (high - low) / 2;

		*(index->items[middle].offset <= offset ? &low : &high) = middle;
	}
	return low;
}

static int decode_here(struct xz_file *file, const struct xz_block *block, struct bytes *out,
		       struct error *err)
{
	if (file->decoded_to <= block->offset) {
		file->decoded_to = block->offset;
		if (xz_decoder_start(file->decoder, file->fd, block, file->trusted, err) < 0)
			return -1;
	}
	/* What was skipped inside the block has to be decoded all the same. */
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

static int next(struct stream *self, struct bytes *out, struct error *err)
{
	struct xz_file *file = (struct xz_file *)self;

	*out = (struct bytes){0};
	if (file->position >= total_size(&file->index))
		return 0;

	size_t number = block_at(&file->index, file->position);
	const struct xz_block *block = &file->index.items[number];

	if ((file->window ? xz_window_read(file->window, number, file->position - block->offset, out, err)
			  : decode_here(file, block, out, err)) < 0)
		return -1;
	file->position += (int64_t)out->len;
	return 0;
}

static int64_t skip(struct stream *self, int64_t count)
{
	struct xz_file *file = (struct xz_file *)self;

	count = MIN(count, total_size(&file->index) - file->position);
	file->position += count;
	return count;
}

int xz_file_open(struct xz_file *file, int fd, struct xz_pool *pool, bool trusted, struct error *err)
{
	*file = (struct xz_file){
		.stream = {.next = next, .skip = trusted ? skip : NULL}, .fd = fd, .trusted = trusted};
	if (xz_index_read(fd, lseek(fd, 0, SEEK_END), &file->index, err) < 0)
		return -1;
	vec_each (block, &file->index)
		if (block->size > XZ_POOL_LARGEST_BLOCK)
			pool = NULL;
	if (pool && file->index.len) {
		file->window = xz_window_open(pool, fd, &file->index, trusted);
	} else {
		file->decoder = xz_decoder_new();
		file->piece = xmalloc(PIECE);
	}
	return 0;
}

void xz_file_expect(struct xz_file *file, int64_t offset)
{
	if (file->window)
		xz_window_expect(file->window, block_at(&file->index, offset));
}

void xz_file_release(struct xz_file *file)
{
	xz_window_close(take(file->window));
	xz_decoder_free(take(file->decoder));
	free(take(file->piece));
	xz_index_release(&file->index);
	stream_release(&file->stream);
}
