/*
 * An xz file as a stream that can skip: whole blocks that are passed over are not decoded.
 *
 * While the file arrives, its blocks are known by the sizes in their headers. One whose first header has
 * none, as `xz -T1` writes it, is decoded in order until its index has come.
 */
#pragma once

#include "unpack/xz_pool.h"

struct xz_file {
	struct stream stream;
	struct xz_input input;
	int64_t arrived;
	int64_t next_header; /* how much must have arrived before the index can grow */
	struct xz_index index;
	int64_t position;
	size_t current; /* the block that was last read; `position` only moves forward */
	struct file_stream raw;
	struct xz_filter in_order; /* decodes `raw` for as long as no block is known */
	struct xz_window *window;  /* NULL without a pool */
	size_t handed;             /* how many blocks the window has */
	struct xz_decoder *decoder;
	char *piece;
	int64_t decoded_to; /* the position of this thread's decoder */
};

/* `pool` may be NULL. A file that is not `trusted` by its hash skips nothing, and has its checks computed. */
must_check int xz_file_open(struct xz_file *file, struct xz_input input, struct xz_pool *pool,
			    struct error *err);
/* Announces that every byte from here to `offset` will be read. */
void xz_file_expect(struct xz_file *file, int64_t offset);
/* Checks the rest of the file after the last byte read: the index, and also the data unless it is trusted. */
must_check int xz_file_finish(struct xz_file *file, struct error *err);
void xz_file_clear(struct xz_file *file);
