/* The table of an xz file's blocks. With it a block can be decoded alone, or not at all. */
#pragma once

#include "base/error.h"

struct xz_block {
	int64_t file_offset, file_size; /* of the block with its header and check */
	int64_t offset, size;           /* of what it decodes to */
	int check;
};

/* In the file. */
int64_t xz_block_end(const struct xz_block *block);

struct xz_index {
	VEC(struct xz_block);
};

/*
 * Adds the blocks whose headers lie in the file's first `arrived` bytes, for as long as they give their
 * sizes. Returns how many bytes the next takes, or INT64_MAX if only the file's end can tell more.
 */
int64_t xz_index_scan(int fd, int64_t arrived, struct xz_index *index);
/*
 * Completes the table from the end of every stream in the file, which must agree with what was scanned.
 * Blocks that decode to nothing are left out.
 */
must_check int xz_index_read(int fd, int64_t file_size, struct xz_index *index, struct error *err);
/* What the blocks decode to. */
int64_t xz_index_size(const struct xz_index *index);
void xz_index_clear(struct xz_index *index);
