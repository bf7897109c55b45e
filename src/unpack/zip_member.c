#include "unpack/zip_member.h"

#include <sys/param.h>
#include <unistd.h>

/* Both libraries' states have next_in, avail_in, next_out and avail_out. */
#ifdef HAVE_ISAL
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

typedef struct inflate_state inflation;
#define add_to_crc crc32_gzip_refl

static void restart(inflation *state)
{
	isal_inflate_init(state);
}

static bool advance(inflation *state, bool *ended)
{
	bool is_sound = isal_inflate(state) == ISAL_DECOMP_OK;

	*ended = state->block_state == ISAL_BLOCK_FINISH;
	return is_sound;
}

static void finish(inflation *state)
{
	(void)state;
}
#else
#include <zlib.h>

typedef z_stream inflation;
#define add_to_crc crc32_z

static void restart(inflation *state)
{
	if ((state->state ? inflateReset(state) : inflateInit2(state, -MAX_WBITS)) != Z_OK)
		abort();
}

static bool advance(inflation *state, bool *ended)
{
	int code = inflate(state, Z_NO_FLUSH);

	*ended = code == Z_STREAM_END;
	return code == Z_OK || *ended;
}

static void finish(inflation *state)
{
	inflateEnd(state);
}
#endif

/* Small enough to stay in a core's cache from reading to writing. */
struct inflater {
	inflation state;
	uint8_t in[128 * 1024], out[256 * 1024];
};

static int damaged(struct error *err)
{
	return error_set(err, "its zip data is truncated or damaged");
}

static int read_more(struct zip_member *member, uint8_t *buffer, size_t room, size_t *len, struct error *err)
{
	ssize_t got = pread(member->fd, buffer, (size_t)MIN((int64_t)room, member->end - member->offset),
			    member->offset);

	if (got < 0)
		return error_from_errno(err, "cannot read it");
	member->offset += got;
	*len = (size_t)got;
	return 0;
}

static int inflate_more(struct zip_member *member, uint8_t *buffer, size_t size, size_t *len,
			struct error *err)
{
	struct inflater *inflater = member->inflater;
	inflation *state = &inflater->state;

	state->next_out = buffer;
	state->avail_out = (uint32_t)size;
	while (state->avail_out && !member->ended) {
		size_t in = state->avail_in, room = state->avail_out;

		if (!in) {
			if (read_more(member, inflater->in, sizeof(inflater->in), &in, err) < 0)
				return -1;
			state->next_in = inflater->in;
			state->avail_in = (uint32_t)in;
		}
		if (!advance(state, &member->ended) ||
		    (!member->ended && state->avail_in == in && state->avail_out == room))
			return damaged(err);
	}
	*len = size - state->avail_out;
	return 0;
}

static int read_into(struct stream *self, char *buffer, size_t room, size_t *len, struct error *err)
{
	struct zip_member *member = (struct zip_member *)self;
	const struct zip_entry *entry = member->entry;

	if ((entry->deflated ? inflate_more : read_more)(member, (uint8_t *)buffer, room, len, err) < 0)
		return -1;
	member->produced += (int64_t)*len;
	member->crc = (uint32_t)add_to_crc(member->crc, (uint8_t *)buffer, *len);
	return (*len ? member->produced <= entry->size
		     : member->produced == entry->size && member->crc == entry->crc)
		       ? 0
		       : damaged(err);
}

static int next(struct stream *self, struct bytes *out, struct error *err)
{
	struct inflater *inflater = ((struct zip_member *)self)->inflater;

	*out = (struct bytes){(char *)inflater->out};
	return read_into(self, (char *)inflater->out, sizeof(inflater->out), &out->len, err);
}

int zip_member_open(struct zip_member *member, int fd, const struct zip_entry *entry, struct error *err)
{
	struct inflater *inflater = member->inflater ?: xcalloc(1, sizeof(*inflater));

	stream_clear(&member->stream);
	*member = (struct zip_member){
		.stream = {.next = next, .read = read_into}, .fd = fd, .entry = entry, .inflater = inflater};
	restart(&inflater->state);
	inflater->state.avail_in = 0;
	if (zip_index_locate(fd, entry, &member->offset, err) < 0)
		return -1;
	member->end = member->offset + entry->file_size;
	return 0;
}

void zip_member_clear(struct zip_member *member)
{
	stream_clear(&member->stream);
	if (member->inflater)
		finish(&member->inflater->state);
	free(take(member->inflater));
}
