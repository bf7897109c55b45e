/* An xz file as a stream that can skip: whole blocks that are passed over are not decoded. */
#pragma once

#include "unpack/xz_decode.h"
#include "unpack/xz_pool.h"

struct xz_file {
	struct stream stream;
	int fd; /* borrowed */
	bool trusted;
	struct xz_index index;
	int64_t position;
	struct xz_window *window; /* NULL when this thread decodes */
	struct xz_decoder *decoder;
	char *piece;
	int64_t decoded_to; /* where this thread's decoder stands */
};

/* `pool` may be NULL. A file that is not `trusted` by its hash skips nothing, and has its checks computed. */
must_check int xz_file_open(struct xz_file *file, int fd, struct xz_pool *pool, bool trusted,
			    struct error *err);
/* Says that every byte from here to `offset` will be read. */
void xz_file_expect(struct xz_file *file, int64_t offset);
void xz_file_release(struct xz_file *file);
