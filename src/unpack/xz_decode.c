#include "unpack/xz_decode.h"
#include "unpack/limits.h"

#include <lzma.h>
#include <sys/param.h>
#include <unistd.h>

struct xz_decoder {
	lzma_stream lzma;
	lzma_block options; /* liblzma keeps a pointer to them */
	struct xz_input input;
	int64_t offset, end; /* of the input */
	int64_t left;        /* of the output */
	bool input_ended, ended;
	uint8_t buffer[256 * 1024];
};

static int failure(lzma_ret code, struct error *err)
{
	if (code == LZMA_MEMLIMIT_ERROR)
		return error_set(err, "decoding it needs more than the limit of %d MiB of memory",
				 (int)(LIMIT_DECODER_MEMORY / MIB));
	if (code == LZMA_MEM_ERROR)
		return error_set(err, "there is not enough memory to decode it");
	return error_set(err, "its xz data is truncated or damaged");
}

struct xz_decoder *xz_decoder_new(void)
{
	return xcalloc(1, sizeof(struct xz_decoder));
}

static int refill(struct xz_decoder *decoder, struct error *err)
{
	int64_t len = MIN((int64_t)sizeof(decoder->buffer), decoder->end - decoder->offset);

	if (watch_wait(decoder->input.watch, decoder->offset + len, NULL, err) < 0)
		return -1;

	ssize_t got = pread(decoder->input.fd, decoder->buffer, (size_t)len, decoder->offset);

	if (got < 0)
		return error_from_errno(err, "cannot read it");
	decoder->offset += got;
	decoder->lzma.next_in = decoder->buffer;
	decoder->lzma.avail_in = (size_t)got;
	return 0;
}

int xz_decoder_start(struct xz_decoder *decoder, struct xz_input input, const struct xz_block *block,
		     struct error *err)
{
	lzma_filter filters[LZMA_FILTERS_MAX + 1];
	lzma_block *options = &decoder->options;

	decoder->input = input;
	decoder->offset = block->file_offset;
	decoder->end = xz_block_end(block);
	decoder->left = block->size;
	if (refill(decoder, err) < 0)
		return -1;
	*options = (lzma_block){.version = 1,
				.check = (lzma_check)block->check,
				.filters = filters,
				.header_size = lzma_block_header_size_decode(decoder->buffer[0])};
	if (options->header_size > decoder->lzma.avail_in ||
	    lzma_block_header_decode(options, NULL, decoder->buffer) != LZMA_OK)
		return failure(LZMA_DATA_ERROR, err);
	options->ignore_check = input.trusted;
	options->uncompressed_size = (lzma_vli)block->size;

	lzma_ret code = lzma_raw_decoder_memusage(filters) > LIMIT_DECODER_MEMORY
				? LZMA_MEMLIMIT_ERROR
				: lzma_block_decoder(&decoder->lzma, options);

	for (size_t i = 0; filters[i].id != LZMA_VLI_UNKNOWN; i++)
		free(filters[i].options);
	options->filters = NULL;
	decoder->lzma.next_in += options->header_size;
	decoder->lzma.avail_in -= options->header_size;
	return code == LZMA_OK ? 0 : failure(code, err);
}

int xz_decoder_read(struct xz_decoder *decoder, char *out, size_t len, struct error *err)
{
	lzma_ret code = LZMA_OK;

	decoder->lzma.next_out = (uint8_t *)out;
	decoder->lzma.avail_out = len;
	decoder->left -= (int64_t)len;
	/* liblzma gives LZMA_BUF_ERROR when it can get no further, which ends the loop. */
	while (code == LZMA_OK && (decoder->lzma.avail_out || !decoder->left)) {
		if (!decoder->lzma.avail_in && refill(decoder, err) < 0)
			return -1;
		code = lzma_code(&decoder->lzma, LZMA_RUN);
	}
	return code == (decoder->left ? LZMA_OK : LZMA_STREAM_END) && !decoder->lzma.avail_out
		       ? 0
		       : failure(code, err);
}

void xz_decoder_free(struct xz_decoder *decoder)
{
	if (decoder)
		lzma_end(&decoder->lzma);
	free(decoder);
}

static int next_of_filter(struct stream *self, struct bytes *out, struct error *err)
{
	struct xz_filter *filter = (struct xz_filter *)self;
	struct xz_decoder *decoder = filter->decoder;
	lzma_stream *lzma = &decoder->lzma;

	lzma->next_out = decoder->buffer;
	lzma->avail_out = sizeof(decoder->buffer);
	while (!decoder->ended && lzma->avail_out) {
		if (!lzma->avail_in && !decoder->input_ended) {
			struct bytes in;

			if (stream_next(filter->source, &in, err) < 0)
				return -1;
			lzma->next_in = (const uint8_t *)in.data;
			lzma->avail_in = in.len;
			decoder->input_ended = !in.len;
		}

		lzma_ret code = lzma_code(lzma, decoder->input_ended ? LZMA_FINISH : LZMA_RUN);

		decoder->ended = code == LZMA_STREAM_END;
		if (code != LZMA_OK && !decoder->ended)
			return failure(code, err);
	}
	*out = (struct bytes){(const char *)decoder->buffer, sizeof(decoder->buffer) - lzma->avail_out};
	return 0;
}

int xz_filter_init(struct xz_filter *filter, struct stream *source, struct error *err)
{
	*filter = (struct xz_filter){
		.stream.next = next_of_filter, .source = source, .decoder = xz_decoder_new()};

	lzma_ret code = lzma_stream_decoder(&filter->decoder->lzma, LIMIT_DECODER_MEMORY, LZMA_CONCATENATED);

	return code == LZMA_OK ? 0 : failure(code, err);
}

void xz_filter_clear(struct xz_filter *filter)
{
	stream_clear(&filter->stream);
	xz_decoder_free(take(filter->decoder));
}
