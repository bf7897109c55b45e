/*
 * What the formats share: the walk over an archive's members, and the checks on each. Internal to src/unpack.
 */
#pragma once

#include "unpack/reader.h"
#include "unpack/unpack.h"
#include "unpack/xz_file.h"

/* Where a member goes. Without a path it is left out. */
struct place {
	char *component;
	char *path;
};

void place_clear(struct place *place);

/* One archive's rules. Both functions get normalized names with no leading "./". */
struct walk {
	/* Optional. Returns 1 if it has dealt with the member, as with an archive inside this one. */
	int (*open_nested)(struct unpack *unpack, const struct walk *walk, const char *name,
			   struct stream *data, struct error *err);
	/* Optional. */
	void (*place)(const char *name, struct place *place);
	/*
	 * Drop links that lead outside the archive, instead of refusing it: packages link to the system that
	 * they expect. Absolute links are always dropped.
	 */
	bool drops_outer_links;
	bool keeps_first; /* keep the first of two members with the same path, instead of refusing */
	int depth;
	struct xz_file *xz; /* if the archive is xz, it is told which bytes will be read */
};

/* Counts a member against the limits and checks its name. `name` receives the normalized name. */
must_check int members_admit(struct unpack *unpack, const struct member *member, char **name,
			     struct error *err);
/* Where an admitted member is to be written. NULL if it is left out. */
struct writer *members_writer(struct unpack *unpack, const struct walk *walk, const char *name,
			      struct place *place);

/* Admits and writes every member. */
must_check int members_unpack(struct unpack *unpack, struct reader *reader, const struct walk *walk,
			      struct error *err);
/* The same for the tar or ar archive that a stream holds. */
must_check int members_unpack_stream(struct unpack *unpack, struct stream *stream, const struct walk *walk,
				     struct error *err);

/* One function per format, each in its own file. `file` is positioned at the start of unpack->fd. */
must_check int unpack_redist(struct unpack *unpack, struct stream *file, struct error *err);
must_check int unpack_conda(struct unpack *unpack, struct stream *file, struct error *err);
must_check int unpack_deb(struct unpack *unpack, struct stream *file, struct error *err);
must_check int unpack_wheel(struct unpack *unpack, struct stream *file, struct error *err);
must_check int unpack_runfile(struct unpack *unpack, struct stream *file, struct error *err);
