#include "unpack/members.h"

static const struct {
	int (*unpack)(struct unpack *unpack, struct stream *file, struct error *err);
	const char *description;
} formats[] = {
	[FORMAT_REDIST] = {unpack_redist, "an archive in NVIDIA's layout"},
	[FORMAT_CONDA] = {unpack_conda, "a conda package"},
	[FORMAT_DEB] = {unpack_deb, "a .deb package"},
	[FORMAT_RUNFILE] = {unpack_runfile, "a runfile"},
	[FORMAT_WHEEL] = {unpack_wheel, "a wheel"},
};

int unpack_archive(struct unpack *unpack, struct error *err)
{
	scoped(file_stream) file = {0};

	file_stream_init(&file, unpack->fd);
	file.watch = unpack->watch;
	if (formats[unpack->format].unpack(unpack, &file.stream, err) < 0)
		return -1;
	/* A runfile has shown what it is by its header. */
	if (unpack->found == unpack->format || unpack->format == FORMAT_RUNFILE)
		return 0;
	return error_set(err, "it is %s, not %s",
			 unpack->found == FORMAT_REDIST ? "a plain archive"
							: formats[unpack->found].description,
			 formats[unpack->format].description);
}

void unpack_clear(struct unpack *unpack)
{
	vec_each (part, unpack)
		writer_clear(&part->writer);
	free(unpack->items);
	strv_clear(&unpack->labels);
	*unpack = (struct unpack){0};
}
