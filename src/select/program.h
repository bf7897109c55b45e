/* Which program a command's name stands for. */
#pragma once

#include "select/prefix.h"

/* The copy of cudaenv-shim in ROOT/shims that the shims link to. It also marks that folder. */
#define SHIM_COPY ".cudaenv-shim"

/* The prefix's own program, or for system the first on the PATH of `env` that is no shim. */
must_check int program_resolve(const struct prefix *prefix, const struct strv *env, const char *name,
			       char **path, struct error *err);
/* Whether running `path` starts a shim, by whatever links. */
bool program_is_shim(const char *path);
