#include "unpack/members.h"

int unpack_archive(struct unpack *unpack, struct error *err)
{
	static int (*const formats[])(struct unpack *, struct stream *, struct error *) = {
		[FORMAT_REDIST] = unpack_redist,
		[FORMAT_CONDA] = unpack_conda,
		[FORMAT_DEB] = unpack_deb,
		[FORMAT_RUNFILE] = unpack_runfile,
	};
	scoped(file_stream) file = {0};

	file_stream_init(&file, unpack->fd);
	return formats[unpack->format](unpack, &file.stream, err);
}

void unpack_release(struct unpack *unpack)
{
	vec_each (part, unpack)
		writer_release(&part->writer);
	free(unpack->items);
	strv_release(&unpack->labels);
	*unpack = (struct unpack){0};
}
