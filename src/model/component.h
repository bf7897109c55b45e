/* The archives that a prefix is made of, and their text form in receipts and locks. */
#pragma once

#include "base/error.h"
#include "base/strbuf.h"
#include "base/version.h"

#include <time.h>

enum {
	SHA256_TEXT = 65
};

/* How an archive's members map to the component layout. */
enum format {
	FORMAT_REDIST, /* one top folder, in a tar or a zip */
	FORMAT_CONDA,
	FORMAT_DEB,
	FORMAT_RUNFILE, /* several components share one archive */
	FORMAT_WHEEL,
};

/* The part of one archive that belongs to one component. A component may need several archives. */
struct component {
	char *name, *version;
	char sha256[SHA256_TEXT];
	int64_t size; /* of the archive; -1 when it is not known */
	enum format format;
	bool with_static;    /* also its large static libraries */
	bool libraries_only; /* only its shared libraries */
	/*
	 * A path below NVIDIA's compute/, "KIND:NAME" for another kind of source, or a user's absolute path.
	 */
	char *location;
	char *url; /* where the source offered it, without credentials; may be NULL */
	char *license;
	/*
	 * Never stored: the ctime that the file at `url` had when this run took the hash from it, if it did.
	 */
	struct timespec hashed_at;
	int least_gcc; /* in an offer: the gcc whose libstdc++ it may need, or 0 */
};

struct components {
	VEC(struct component);
};

bool sha256_is_valid(const char *text);
bool component_is_local(const struct component *component);
/* The fields name, version, format with its options, size, sha256 and location, joined by `separator`. */
void component_write(struct strbuf *out, const struct component *component, char separator);
#define COMPONENT_FIELDS 6
must_check int component_read(struct component *component, char *const *fields, struct error *err);
/* Refuses names, versions and locations that are not safe in a path or in a line of a receipt. */
must_check int component_check(const struct component *component, struct error *err);
void component_clear(struct component *component);

/* Adds a copy and returns it. */
struct component *components_add(struct components *list, const struct component *component);
/* Adds `archive` under the name and with the options of `wish`. */
struct component *components_add_part(struct components *list, const struct component *archive,
				      const struct component *wish);
struct component *components_find(const struct components *list, const char *name);
/* The one of that name and archive, or NULL. */
struct component *components_find_same(const struct components *list, const struct component *component);
bool components_have_hash(const struct components *list, const char *sha256);
/* Whether no earlier component of the list has the same archive. */
bool components_first_of_archive(const struct components *list, const struct component *component);
bool components_remove(struct components *list, const char *name);
/* Adds a copy of each component with this name, or of all if it is NULL. */
void components_add_named(struct components *list, const struct components *from, const char *name);
void components_sort(struct components *list);
void components_clear(struct components *list);
