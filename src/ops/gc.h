/* Freeing what no prefix uses: store entries, unfinished downloads, cached manifests and fetched compilers.
 */
#pragma once

#include "ops/workspace.h"

struct garbage {
	struct strv paths;
	int64_t bytes; /* that removing them frees */
};

/* Reads only. Refuses if a receipt cannot be read, since what that prefix uses is then unknown. */
must_check int gc_find(const char *root, struct garbage *garbage, struct error *err);
must_check int gc_remove(const struct workspace *workspace, const struct garbage *garbage, struct error *err);
void garbage_release(struct garbage *garbage);
