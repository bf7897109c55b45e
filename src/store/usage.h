/* What a prefix alone costs on disk: the stored files and the fetched compiler that no other prefix uses. */
#pragma once

#include "select/prefix.h"

/* Paths of store entries and fetched compilers, sorted. */
struct usage {
	struct strv used;   /* once for each prefix that does */
	struct strv shared; /* by several */
};

void usage_init(struct usage *usage, const struct prefixes *prefixes);
/* Whether one of them uses "store/ENTRY" or "compilers/NAME" of that root. */
bool usage_holds(const struct usage *usage, const char *root, const char *relative);
/* `prefix` is one of them. An adopted toolkit's own files do not count, since uninstall leaves them. */
int64_t usage_alone(const struct usage *usage, const struct prefix *prefix);
void usage_clear(struct usage *usage);
