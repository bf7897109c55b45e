/*
 * Reads another stream in its own thread, a few pieces ahead, so that decoding and writing run in parallel.
 */
#pragma once

#include "unpack/stream.h"

enum {
	READAHEAD_PIECE = 1 << 20,
	READAHEAD_PIECES = 4
};

/* The struct must not be moved, and nothing else may use `source` until it is cleared. */
struct readahead {
	struct stream stream;
	struct stream *source;
	pthread_t thread;
	pthread_mutex_t mutex; /* guards the counts and flags */
	pthread_cond_t changed;
	char *memory;
	size_t lengths[READAHEAD_PIECES]; /* a ring buffer; the reader holds the piece before `taken` */
	size_t made, taken;
	bool ended, failed, stopping;
	struct error failure;
};

must_check int readahead_init(struct readahead *readahead, struct stream *source, struct error *err);
void readahead_clear(struct readahead *readahead);
