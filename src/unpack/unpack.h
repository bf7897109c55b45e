/* Unpacks one archive, of any format, into the parts that are wanted of it. */
#pragma once

#include "unpack/writer.h"
#include "unpack/xz_pool.h"

struct part {
	const char *component; /* of a runfile; NULL for other formats */
	bool is_static;
	struct writer writer;
};

struct unpack {
	int fd;
	struct watch watch; /* if the file is still arriving; the caller waits for its hash afterwards */
	enum format format;
	bool trusted;   /* its hash is one that a source has promised */
	bool dense;     /* it is known to hold nothing large that is left out */
	int cuda_major; /* which of several builds to take from a .deb */
	struct xz_pool *pool;
	VEC(struct part);

	struct strv labels; /* what it says of itself: its top folder, or its packages' names and versions */
	bool has_static;    /* it holds a large static library, wanted or not */
	enum format found;  /* by its members' names */
	int64_t entries, bytes;
};

/* Fails if the archive is not in the named format, because the store identifies it only by its hash. */
must_check int unpack_archive(struct unpack *unpack, struct error *err);
void unpack_clear(struct unpack *unpack);
