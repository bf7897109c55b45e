/* Reads another stream in a thread of its own, a few pieces ahead, so that decoding runs beside writing. */
#pragma once

#include "unpack/stream.h"

enum {
	READAHEAD_PIECE = 1 << 20,
	READAHEAD_PIECES = 4
};

/* Must not move. Until it is released, nobody else may touch its source. */
struct readahead {
	struct stream stream;
	struct stream *source;
	pthread_t thread;
	pthread_mutex_t mutex; /* guards the counts and flags */
	pthread_cond_t changed;
	char *memory;
	size_t lengths[READAHEAD_PIECES]; /* a ring; the reader holds the one before `taken` */
	size_t made, taken;
	bool ended, failed, stopping;
	struct error failure;
};

must_check int readahead_init(struct readahead *readahead, struct stream *source, struct error *err);
void readahead_clear(struct readahead *readahead);
