/* Which program a command's name stands for. */
#pragma once

#include "select/prefix.h"

/* The copy of cudaenv-shim in DATA/shims that the shims link to. It also marks that folder. */
#define SHIM_COPY ".cudaenv-shim"

/*
 * Finds the prefix's own program. For the version `system`, finds the first one on the PATH of `env` that is
 * not a shim.
 */
must_check int program_resolve(const struct prefix *prefix, const struct strv *env, const char *name,
			       char **path, struct error *err);
/* Whether running `path` starts a shim, directly or through links. */
bool program_is_shim(const char *path);
/* Whether an nvcc only runs another: a shim, or ccache's own link of that name. */
bool program_only_hands_on(const char *nvcc);
/* Returns the data directory from whose shims folder this program was started, or NULL. */
char *program_shim_root(void);
/* Links `path` to the program `shim`, which is an absolute path or a name in the same folder. */
must_check int program_link(const char *path, const char *shim, struct error *err);
/* Whether `path` is already such a link. */
bool program_leads_to(const char *path, const char *shim);
/* Whether a file in DATA/shims is a shim, perhaps of an earlier cudaenv, and not the user's. */
bool program_is_own_link(const char *path);
/* The cudaenv-shim that is installed beside this program. */
char *program_installed_shim(void);
/* Whether a program of this name is one of CUDA's tools. */
bool program_is_cuda(const char *name);
/* The folder whose bin and lib64 go on the paths: the toolkit's, or the prefix's own where it forwards to the
 * CUDA part of an adopted environment. */
const char *program_exposed_folder(const struct prefix *prefix);
/*
 * Searches the folders of `search` that come before `end`, which may be NULL, for an nvcc that does not
 * follow the selected version. Returns the first one, or NULL.
 */
char *program_find_other_nvcc(const char *search, const char *end);
