/* Whether a prefix's files are as its receipt lists them. */
#pragma once

#include "model/listing.h"

/* Each list is sorted. */
struct audit {
	struct strv missing, changed, added;
	struct strv hard_linked; /* intact, but should be copies: an earlier cudaenv linked every file */
	char *moved_from;        /* where its .pc files still say that it is, or NULL */
	bool unfinished;         /* a change was interrupted; its paths may be old or new */
};

/*
 * Compares kinds, sizes and links; a link into another toolkit that has lost the file counts as missing.
 * `thorough` also hashes every file and looks for added ones.
 */
must_check int audit_run(struct audit *audit, const char *folder, const struct listing *files, bool thorough,
			 struct error *err);
/*
 * Finds every added and changed file, before a prefix is changed or removed. To avoid reading gigabytes, it
 * does not hash a large file whose inode has not changed since the receipt was written.
 */
must_check int audit_before_change(struct audit *audit, const char *folder, const struct listing *files,
				   struct error *err);
must_check int audit_find_added(const char *folder, const struct listing *files, struct strv *added,
				struct error *err);
bool audit_is_clean(const struct audit *audit);
/* "changed: include/cuda.h; missing: bin/nvcc and 3 more". */
char *audit_summary(const struct audit *audit);
/* "bin/nvcc, include/cuda.h and 3 more", safe for a terminal. */
char *audit_name_paths(const struct strv *paths, size_t at_most);
void audit_clear(struct audit *audit);
