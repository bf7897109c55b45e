/* liblzma's decoders, under a memory limit that libarchive's own lacks: for one block, and for a stream. */
#pragma once

#include "unpack/stream.h"
#include "unpack/xz_index.h"

struct xz_input {
	int fd; /* borrowed */
	struct watch watch;
	bool trusted; /* the whole file's hash is verified, so the block's own checksum is skipped */
};

/* Keeps its memory from one block to the next. */
struct xz_decoder;

struct xz_decoder *xz_decoder_new(void);
must_check int xz_decoder_start(struct xz_decoder *decoder, struct xz_input input,
				const struct xz_block *block, struct error *err);
/* Decodes exactly `len` more bytes. With the block's last byte, it also checks the block's end. */
must_check int xz_decoder_read(struct xz_decoder *decoder, char *out, size_t len, struct error *err);
void xz_decoder_free(struct xz_decoder *decoder);

/* Decodes another stream sequentially, for xz data whose index is not available. */
struct xz_filter {
	struct stream stream;
	struct stream *source;
	struct xz_decoder *decoder;
};

must_check int xz_filter_init(struct xz_filter *filter, struct stream *source, struct error *err);
void xz_filter_clear(struct xz_filter *filter);
