/*
 * Runfiles have three layouts. Up to 10.0, the toolkit is a nested runfile. In 10.1 and 10.2 it is one
 * folder. From 11.0, each component has its own folder. The driver is outside all of these.
 */
#include "base/path.h"
#include "unpack/makeself.h"
#include "unpack/members.h"
#include "unpack/naming.h"

static void place_in_toolkit(const char *name, struct place *place)
{
	if (text_matches(name, "install-linux.pl InstallUtils.pm bin/*uninstall*"))
		return;
	place->component = xstrdup("toolkit");
	place->path = text_matches(name, "EULA.txt doc/EULA.txt") ? xstrdup("LICENSE") : naming_flatten(name);
}

static void place_in_builds(const char *name, struct place *place)
{
	const char *inner = text_after(name, "builds/");
	const char *slash = inner ? strchr(inner, '/') : NULL;

	if (!slash) {
		if (inner && text_matches(inner, "EULA.txt version.txt version.json"))
			place_in_toolkit(inner, place);
	} else if (text_matches(inner, "cuda-toolkit/* cublas/*")) {
		place_in_toolkit(slash + 1, place);
	} else {
		place->component = xstrndup(inner, (size_t)(slash - inner));
		place->path = naming_flatten(slash + 1);
	}
}

static int open_payload(struct unpack *unpack, struct stream *stream, const struct walk *walk,
			struct error *err)
{
	struct makeself header;

	if (makeself_enter(stream, &header, err) < 0)
		return -1;
	strv_add_owned(&unpack->labels, text_escape(header.label, strlen(header.label)));
	return members_unpack_stream(unpack, stream, walk, err);
}

static int open_inner_runfile(struct unpack *unpack, const struct walk *walk, const char *name,
			      struct stream *data, struct error *err)
{
	const struct walk inner = {
		.place = place_in_toolkit, .drops_outer_links = true, .depth = walk->depth + 1};

	if (!text_matches(name, "run_files/cuda-linux*.run"))
		return 0;
	return open_payload(unpack, data, &inner, err) < 0 ? -1 : 1;
}

int unpack_runfile(struct unpack *unpack, struct stream *file, struct error *err)
{
	/* 10.1 and 10.2 may have cuBLAS both in the toolkit's folder and in one of its own. */
	const struct walk walk = {.open_nested = open_inner_runfile,
				  .place = place_in_builds,
				  .drops_outer_links = true,
				  .keeps_first = true};

	return open_payload(unpack, file, &walk, err);
}
