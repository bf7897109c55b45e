/* The disk space that only one prefix needs: the stored files and the fetched compiler that no other prefix
 * uses. */
#pragma once

#include "select/prefix.h"

/* Paths of store entries and fetched compilers, sorted. */
struct usage {
	struct strv used;   /* once for each prefix that uses it */
	struct strv shared; /* used by several prefixes */
};

void usage_init(struct usage *usage, const struct prefixes *prefixes);
/* Whether any prefix uses "store/ENTRY" or "compilers/NAME" in that data directory. */
bool usage_holds(const struct usage *usage, const char *root, const char *relative);
/* `prefix` must be one of those given to usage_init. An adopted toolkit's own files do not count, since
 * uninstall leaves them. */
int64_t usage_alone(const struct usage *usage, const struct prefix *prefix);
void usage_clear(struct usage *usage);
