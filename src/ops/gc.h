/*
 * Freeing what no prefix uses: store entries, unfinished downloads, cached manifests, downloaded compilers,
 * and the toolkits of Python environments that no longer need them.
 */
#pragma once

#include "ops/workspace.h"

struct garbage {
	struct strv paths;
	int64_t bytes; /* the space that removing them frees */
};

/*
 * Finds what would be unused without the prefixes of `leaving`, which may be NULL. Writes nothing. Refuses if
 * a receipt cannot be read, since what that prefix uses is then unknown.
 */
must_check int gc_find(const char *root, const struct strv *leaving, struct garbage *garbage,
		       struct error *err);
/* For --dry-run: names the files that gc_remove would save in lost+found. */
must_check int gc_preview(const char *root, const struct garbage *garbage, struct reporter *reporter,
			  struct error *err);
/* Continues after a path that cannot be deleted, and fails at the end. */
must_check int gc_remove(const struct workspace *workspace, const struct garbage *garbage, struct error *err);
void garbage_clear(struct garbage *garbage);
