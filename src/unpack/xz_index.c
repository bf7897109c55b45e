#include "unpack/xz_index.h"
#include "unpack/limits.h"

#include <lzma.h>
#include <unistd.h>

enum {
	EDGE = LZMA_STREAM_HEADER_SIZE,
	MAX_STREAMS = 4096,
	MAX_PADDING = 65536,
	INDEX_MEMORY = 16 << 20
};

struct lzma_table {
	lzma_index *index;
};

static void lzma_table_clear(struct lzma_table *table)
{
	lzma_index_end(take(table->index), NULL);
}

static bool read_at(int fd, int64_t offset, void *out, size_t len)
{
	return offset >= 0 && pread(fd, out, len, offset) == (ssize_t)len;
}

int64_t xz_block_end(const struct xz_block *block)
{
	return block->file_offset + block->file_size;
}

int64_t xz_index_size(const struct xz_index *index)
{
	return index->len ? index->items[index->len - 1].offset + index->items[index->len - 1].size : 0;
}

/* Fills in a block from its header, if that has both sizes. */
static bool read_block_header(int fd, struct xz_block *block)
{
	uint8_t header[LZMA_BLOCK_HEADER_SIZE_MAX];
	lzma_filter filters[LZMA_FILTERS_MAX + 1];
	lzma_stream_flags stream;

	if (!read_at(fd, 0, header, EDGE) || lzma_stream_header_decode(&stream, header) != LZMA_OK ||
	    !read_at(fd, block->file_offset, header, sizeof(header)) || !header[0])
		return false;

	lzma_block options = {.check = stream.check,
			      .filters = filters,
			      .header_size = lzma_block_header_size_decode(header[0])};

	if (lzma_block_header_decode(&options, NULL, header) != LZMA_OK)
		return false;
	for (size_t i = 0; filters[i].id != LZMA_VLI_UNKNOWN; i++)
		free(filters[i].options);
	/* A size that is not given reads as the largest number. */
	if (options.compressed_size > LIMIT_UNPACKED_BYTES || !options.uncompressed_size ||
	    options.uncompressed_size > (lzma_vli)(LIMIT_UNPACKED_BYTES - block->offset))
		return false;
	block->file_size = (int64_t)lzma_block_total_size(&options);
	block->size = (int64_t)options.uncompressed_size;
	block->check = (int)stream.check;
	return true;
}

int64_t xz_index_scan(int fd, int64_t arrived, struct xz_index *index)
{
	while (index->len < LIMIT_XZ_BLOCKS) {
		struct xz_block block = {
			.file_offset = index->len ? xz_block_end(&index->items[index->len - 1]) : EDGE,
			.offset = xz_index_size(index)};

		if (arrived < block.file_offset + LZMA_BLOCK_HEADER_SIZE_MAX)
			return block.file_offset + LZMA_BLOCK_HEADER_SIZE_MAX;
		if (!read_block_header(fd, &block))
			break;
		*vec_push(index) = block;
	}
	return INT64_MAX;
}

static int damaged(struct error *err)
{
	return error_set(err, "it is an xz file that is truncated or damaged");
}

static int add_blocks(const lzma_index *table, struct xz_index *index, struct error *err)
{
	lzma_index_iter at;
	size_t number = 0;

	for (lzma_index_iter_init(&at, table); !lzma_index_iter_next(&at, LZMA_INDEX_ITER_NONEMPTY_BLOCK);
	     number++) {
		struct xz_block block = {
			.file_offset = (int64_t)at.block.compressed_file_offset,
			.file_size = (int64_t)at.block.total_size,
			.offset = (int64_t)at.block.uncompressed_file_offset,
			.size = (int64_t)at.block.uncompressed_size,
			.check = (int)at.stream.flags->check,
		};

		if (number == index->len)
			*vec_push(index) = block;

		const struct xz_block *known = &index->items[number];

		if (known->file_offset != block.file_offset || known->file_size != block.file_size ||
		    known->size != block.size)
			return damaged(err);
	}
	return number == index->len ? 0 : damaged(err);
}

/* Reads the xz stream that ends at `*end`, possibly followed by padding, and moves `*end` to its start. */
static bool read_stream(int fd, int64_t *end, struct lzma_table *table)
{
	uint8_t edge[EDGE];
	lzma_stream_flags footer, header;
	int64_t padding = 0;

	for (;; padding += 4) {
		if (padding > MAX_PADDING || !read_at(fd, *end - padding - EDGE, edge, EDGE))
			return false;
		if (memcmp(edge + EDGE - 4, "\0\0\0\0", 4) != 0)
			break;
	}
	*end -= padding;
	if (lzma_stream_footer_decode(&footer, edge) != LZMA_OK || footer.backward_size > INDEX_MEMORY)
		return false;

	auto_free uint8_t *encoded = xmalloc(footer.backward_size);
	uint64_t memory = INDEX_MEMORY;
	size_t used = 0;

	if (!read_at(fd, *end - EDGE - (int64_t)footer.backward_size, encoded, footer.backward_size) ||
	    lzma_index_buffer_decode(&table->index, &memory, NULL, encoded, &used, footer.backward_size) !=
		    LZMA_OK ||
	    lzma_index_stream_size(table->index) > (uint64_t)*end)
		return false;
	*end -= (int64_t)lzma_index_stream_size(table->index);
	return read_at(fd, *end, edge, EDGE) && lzma_stream_header_decode(&header, edge) == LZMA_OK &&
	       lzma_stream_flags_compare(&header, &footer) == LZMA_OK &&
	       lzma_index_stream_flags(table->index, &footer) == LZMA_OK &&
	       lzma_index_stream_padding(table->index, (uint64_t)padding) == LZMA_OK;
}

int xz_index_read(int fd, int64_t file_size, struct xz_index *index, struct error *err)
{
	scoped(lzma_table) later = {0};
	int streams = 0;

	for (int64_t end = file_size; end > 0 || !streams; streams++) {
		scoped(lzma_table) stream = {0};

		if (streams == MAX_STREAMS || !read_stream(fd, &end, &stream) ||
		    (later.index && lzma_index_cat(stream.index, later.index, NULL) != LZMA_OK))
			return damaged(err);
		later.index = take(stream.index);
		if (lzma_index_block_count(later.index) > LIMIT_XZ_BLOCKS)
			return error_set(err, "it has more than the limit of %d xz blocks", LIMIT_XZ_BLOCKS);
	}
	if (lzma_index_uncompressed_size(later.index) > LIMIT_UNPACKED_BYTES)
		return error_set(err, "it unpacks to more than the limit of %d GiB",
				 (int)(LIMIT_UNPACKED_BYTES >> 30));
	return add_blocks(later.index, index, err);
}

void xz_index_clear(struct xz_index *index)
{
	free(take(*index).items);
}
