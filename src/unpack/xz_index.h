/* The table of an xz file's blocks, read from its end. With it a block can be decoded alone, or not at all.
 */
#pragma once

#include "base/error.h"

struct xz_block {
	int64_t file_offset, file_size; /* of the block with its header and check */
	int64_t offset, size;           /* of what it decodes to */
	int check;
};

struct xz_index {
	VEC(struct xz_block);
};

/* Reads every stream of the file. Blocks that decode to nothing are left out. */
must_check int xz_index_read(int fd, int64_t file_size, struct xz_index *index, struct error *err);
void xz_index_release(struct xz_index *index);
