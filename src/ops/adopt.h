/* Registering a toolkit that was installed by other means. cudaenv never writes inside it. */
#pragma once

#include "ops/workspace.h"
#include "select/prefix.h"

/* `name` may be NULL. For a toolkit that is already registered under any path, sets its prefix and leaves
 * `added` false. */
must_check int adopt_toolkit(const struct workspace *workspace, const struct roots *roots, const char *path,
			     const char *name, struct prefix *prefix, bool *added, struct error *err);
