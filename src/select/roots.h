/* Where prefixes live: the user's own root, then the read-only shared ones. */
#pragma once

#include "base/error.h"
#include "base/strv.h"

struct roots {
	struct strv all; /* absolute; the own root comes first */
	const char *own;
};

/* `shim_root`, which may be NULL, is the root whose shims folder this program was started from. */
must_check int roots_init(struct roots *roots, const char *shim_root, struct error *err);
/* Refuses a folder that PATH or a line of a receipt could not hold. */
must_check int roots_check_path(const char *path, struct error *err);
char *roots_global_path(const char *root);
/* The global choice in force, or NULL: an administrator's serves the users who have made none. */
char *roots_find_global(const struct roots *roots);
char *roots_prefix_folder(const char *root, const char *name);
void roots_clear(struct roots *roots);

/* The own root and the shared ones where no variable names them. The first may be NULL. */
char *roots_own(const char *shim_root);
extern const char roots_shared[];
/* cudaenv's folder in the user's cache, or NULL. */
char *roots_cache(void);
/* A path that leads to what `switch` chose: CUDAENV_LINK or /usr/local/cuda, and on Windows that very folder.
 */
char *roots_system_link(void);
/* What messages call it. */
const char *roots_system_link_name(const char *link);
