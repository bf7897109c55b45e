/* What a shim runs. The nvcc shim does more, since build tools and caches assume that it never changes. */
#pragma once

#include "select/selection.h"

struct shim {
	struct selection selection;
	struct strv env;
	struct strv argv; /* starts with the real program's path */
};

/*
 * `argv` starts with the shim's own name. Refuses to compile in a folder that is set up for another toolkit.
 */
must_check int shim_resolve(struct shim *shim, const struct roots *roots, char *const *argv,
			    struct error *err);
void shim_clear(struct shim *shim);
