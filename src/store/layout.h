/*
 * The complete plan of a prefix's files, made before any is written: each file and link, and where its bytes
 * come from. The shape is that of NVIDIA's installer; docs/formats.md draws it.
 */
#pragma once

#include "host/platform.h"
#include "model/receipt.h"

struct laid {
	struct listed entry;
	char *source;  /* a file with its bytes, if it has none in `text` */
	char *text;    /* of a file that cudaenv generates or patches */
	bool borrowed; /* `source` is not ours, so it is never hard-linked */
	size_t order;
};

struct layout {
	VEC(struct laid);
	size_t sorted; /* the number of leading items that are sorted and unique */
	const struct platform *platform;
};

/* Lays out the files of the plan's components, which are in the store, and of its base. */
must_check int layout_init(struct layout *layout, const char *store, const struct plan *plan,
			   struct error *err);
/* Where a path of the component layout goes. */
char *layout_path(const struct layout *layout, const char *flat);
/* Takes ownership of the strings in `laid`. If two entries have the same path, the first is kept. */
void layout_add(struct layout *layout, struct laid laid);
/* Adds a link to `target`, a path from the top, unless something is at or below `path`. */
void layout_add_link(struct layout *layout, const char *path, const char *target);
/* Adds a file, or replaces its contents. */
void layout_put_text(struct layout *layout, const char *path, const char *text, bool executable);
struct laid *layout_find(const struct layout *layout, const char *path);
/* Whether something is at or below `path`. */
bool layout_holds(const struct layout *layout, const char *path);
/* The bytes of a text file, or NULL. */
char *layout_text(const struct layout *layout, const char *path);
/* Sorts the entries and lists them in `files`. Refuses a path that leads through a file or a link, or that
 * the platform does not allow. */
must_check int layout_finish(struct layout *layout, struct listing *files, struct error *err);
void layout_clear(struct layout *layout);
