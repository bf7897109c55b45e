/*
 * The data directories ("roots" in the code), which hold prefixes: the user's own, then the read-only shared
 * ones.
 */
#pragma once

#include "base/error.h"
#include "base/strv.h"

struct roots {
	struct strv all; /* absolute paths; the user's own comes first */
	const char *own;
};

/* `shim_root`, which may be NULL, is the data directory whose shims folder this program was started from. */
must_check int roots_init(struct roots *roots, const char *shim_root, struct error *err);
/* Refuses a folder that PATH or a line of a receipt could not hold. */
must_check int roots_check_path(const char *path, struct error *err);
char *roots_global_path(const char *root);
/*
 * Returns the file of the global version that applies, or NULL. An administrator's applies to users who have
 * not set their own.
 */
char *roots_find_global(const struct roots *roots);
char *roots_prefix_folder(const char *root, const char *name);
void roots_clear(struct roots *roots);

/* The default own and shared data directories, used when no variable names them. The first may be NULL. */
char *roots_own(const char *shim_root);
extern const char roots_shared[];
/* cudaenv's folder in the user's cache, or NULL. */
char *roots_cache(void);
/*
 * A path to the toolkit that `switch` chose: CUDAENV_LINK or /usr/local/cuda, and on Windows the toolkit's
 * folder itself.
 */
char *roots_system_link(void);
/* The name of the system link in messages. */
const char *roots_system_link_name(const char *link);
