/* conda's packages: a zip of two tars, or the older single tar. Their scripts are left out. */
#include "base/path.h"
#include "unpack/members.h"
#include "unpack/naming.h"
#include "unpack/sniff.h"

static void place_member(const char *name, struct place *place)
{
	if (text_matches(name, "info/licenses/*LICENSE* info/licenses/*EULA* info/licenses/*icense*"))
		place->path = xstrdup("LICENSE");
	else if (!path_below(name, "info") && !path_below(name, "etc") && *path_name(name) != '.')
		place->path = naming_flatten(name);
}

static const struct walk contents = {.place = place_member, .drops_outer_links = true};

static int open_tar(struct unpack *unpack, const struct walk *walk, const char *name, struct stream *data,
		    struct error *err)
{
	(void)walk;
	if (!text_matches(name, "pkg-*.tar.* info-*.tar.*"))
		return 0;
	return members_unpack_stream(unpack, data, &contents, err) < 0 ? -1 : 1;
}

int unpack_conda(struct unpack *unpack, struct stream *file, struct error *err)
{
	scoped(reader) zip = {.ignores_crc = unpack->trusted};
	struct bytes head;

	if (stream_peek(file, SNIFF_BYTES, &head, err) < 0)
		return -1;
	if (sniff_kind(head) != KIND_ZIP)
		return members_unpack_stream(unpack, file, &contents, err);
	if (reader_open_zip(&zip, unpack->fd, unpack->watch, err) < 0)
		return -1;
	return members_unpack(unpack, &zip, &(struct walk){.open_nested = open_tar}, err);
}
