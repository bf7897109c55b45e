#include "unpack/readahead.h"

#include <errno.h>
#include <sys/param.h>

/* Returns false at the end of the source, or if it fails. */
static bool add_to_piece(struct readahead *readahead, char *piece, size_t *len, struct bytes *rest,
			 bool *failed)
{
	struct stream *source = readahead->source;
	size_t room = READAHEAD_PIECE - *len, part = 0;

	if (source->read && !rest->len && source->used == source->held.len) {
		*failed = source->read(source, piece + *len, room, &part, &readahead->failure) < 0;
	} else {
		*failed = !rest->len && stream_next(source, rest, &readahead->failure) < 0;
		part = *failed ? 0 : MIN(rest->len, room);
		if (part) {
			memcpy(piece + *len, rest->data, part);
			*rest = (struct bytes){rest->data + part, rest->len - part};
		}
	}
	*len += part;
	return part && !*failed;
}

/*
 * Fills the next piece, starting with `rest`, the data that did not fit in the previous one. Returns whether
 * it is full.
 */
static bool fill(struct readahead *readahead, struct bytes *rest, bool *failed)
{
	size_t slot = readahead->made % READAHEAD_PIECES;
	size_t *len = &readahead->lengths[slot];

	for (*len = 0; *len < READAHEAD_PIECE;)
		if (!add_to_piece(readahead, readahead->memory + slot * READAHEAD_PIECE, len, rest, failed))
			return false;
	return true;
}

static void *produce(void *context)
{
	struct readahead *readahead = context;
	struct bytes rest = {0};

	for (bool more = true, failed = false; more;) {
		bool is_full = fill(readahead, &rest, &failed);

		pthread_mutex_lock(&readahead->mutex);
		readahead->failed = failed;
		readahead->ended = !is_full;
		readahead->made += !failed;
		pthread_cond_signal(&readahead->changed);
		while ((more = !readahead->ended && !readahead->stopping) &&
		       readahead->made - readahead->taken == READAHEAD_PIECES - 1)
			pthread_cond_wait(&readahead->changed, &readahead->mutex);
		pthread_mutex_unlock(&readahead->mutex);
	}
	return NULL;
}

static int next(struct stream *self, struct bytes *out, struct error *err)
{
	struct readahead *readahead = (struct readahead *)self;
	int result = 0;

	*out = (struct bytes){0};
	pthread_mutex_lock(&readahead->mutex);
	while (readahead->taken == readahead->made && !readahead->ended)
		pthread_cond_wait(&readahead->changed, &readahead->mutex);
	if (readahead->taken < readahead->made) {
		size_t slot = readahead->taken++ % READAHEAD_PIECES;

		*out = (struct bytes){readahead->memory + slot * READAHEAD_PIECE, readahead->lengths[slot]};
		pthread_cond_signal(&readahead->changed);
	} else if (readahead->failed) {
		*err = readahead->failure;
		result = -1;
	}
	pthread_mutex_unlock(&readahead->mutex);
	return result;
}

int readahead_init(struct readahead *readahead, struct stream *source, struct error *err)
{
	*readahead = (struct readahead){.stream.next = next,
					.source = source,
					.memory = xmalloc((size_t)READAHEAD_PIECES * READAHEAD_PIECE),
					.mutex = PTHREAD_MUTEX_INITIALIZER,
					.changed = PTHREAD_COND_INITIALIZER};
	if ((errno = pthread_create(&readahead->thread, NULL, produce, readahead)) == 0)
		return 0;
	free(take(readahead->memory));
	return error_from_errno(err, "cannot start a thread");
}

void readahead_clear(struct readahead *readahead)
{
	if (!readahead->memory)
		return;
	pthread_mutex_lock(&readahead->mutex);
	readahead->stopping = true;
	pthread_cond_signal(&readahead->changed);
	pthread_mutex_unlock(&readahead->mutex);
	pthread_join(readahead->thread, NULL);
	free(take(readahead->memory));
	stream_clear(&readahead->stream);
}
