/*
 * Makes CC, CXX, CUDAHOSTCXX and NVCC_CCBIN fit the selected toolkit.
 *
 * The launcher bin/nvcc is not enough: torch checks the version of $CXX and passes $CC to nvcc, and CMake
 * passes $CUDAHOSTCXX. If the prefix has a host compiler of its own, an unset CC or CXX gets that one. A
 * preset compiler that the toolkit refuses is replaced; one that it accepts stays.
 */
#pragma once

#include "select/prefix.h"

struct host_compiler_env {
	struct strv names, values;
	char *note; /* what was replaced, and why; NULL if nothing was */
};

/* `env` is the user's own environment. This runs the preset compilers, so it is too slow for every prompt. */
void host_compiler_env_init(struct host_compiler_env *changes, const struct prefix *prefix,
			    const struct strv *env);
void host_compiler_env_clear(struct host_compiler_env *changes);
