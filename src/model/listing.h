/* The files and symbolic links of a tree, as receipts and store entries record them. Folders are implied. */
#pragma once

#include "model/component.h"

struct listed {
	char *path;   /* from the top of the tree; normalized, with no ".." and no control character */
	char *target; /* NULL for a regular file */
	bool executable;
	int64_t size;
	char sha256[SHA256_TEXT];
};

struct listing {
	VEC(struct listed);
};

/* Whether `path` may be a member's: it stays inside the tree and on one line. */
bool listed_path_is_valid(const char *path);
bool listed_equal(const struct listed *a, const struct listed *b);
void listed_clear(struct listed *entry);

void listing_write(struct strbuf *out, const struct listing *listing);
/* Whether this line is one that listing_write writes. */
bool listing_owns_line(const char *line);
must_check int listing_read_line(struct listing *listing, const char *line, struct error *err);

void listing_sort(struct listing *listing);
/* In a sorted listing. */
const struct listed *listing_find(const struct listing *listing, const char *path);
/* Whether an entry is at, above or below `path`. */
bool listing_overlaps(const struct listing *listing, const char *path);
int64_t listing_bytes(const struct listing *listing);
void listing_clear(struct listing *listing);
