/*
 * Threads that decode the xz blocks of every archive being unpacked.
 *
 * An archive is read through a window: the block that its reader stands in, and the later ones that
 * the reader has said it will need. Only those are decoded, so a block that holds nothing wanted
 * never is. The reader sees a block's bytes as they come, and when it leaves the block early the
 * rest is not decoded either. Blocks ahead of their readers share one budget of buffers.
 */
#pragma once

#include "unpack/xz_decode.h"

/* A larger block is decoded by its reader, a piece at a time. `xz -6` makes blocks of 24 MiB. */
#define XZ_POOL_LARGEST_BLOCK (32 * MIB)

struct xz_pool;
struct xz_window;

struct xz_pool *xz_pool_new(int threads);
/* 1 for NULL. */
int xz_pool_threads(const struct xz_pool *pool);
/* How many blocks have been begun. */
size_t xz_pool_blocks_decoded(struct xz_pool *pool);
/* All its windows must be closed. */
void xz_pool_free(struct xz_pool *pool);

/* Windows opened earlier are served first. */
struct xz_window *xz_window_open(struct xz_pool *pool, struct xz_input input);
/* Adds the file's next block, all of which has arrived: the pool's threads never wait for the network. */
void xz_window_add(struct xz_window *window, const struct xz_block *block);
/* Announces that all decoded bytes from the reader's position to `offset` will be needed. */
void xz_window_expect(struct xz_window *window, int64_t offset);
/* Moves on to a block that was added, never backward, and waits for its bytes from `offset`. */
must_check int xz_window_read(struct xz_window *window, size_t block, int64_t offset, struct bytes *out,
			      struct error *err);
void xz_window_close(struct xz_window *window);
