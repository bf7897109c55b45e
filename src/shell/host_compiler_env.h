/*
 * Makes CC, CXX, CUDAHOSTCXX and NVCC_CCBIN fit the selected toolkit.
 *
 * The launcher bin/nvcc is not enough: torch checks the version of $CXX and passes $CC to nvcc, and CMake
 * passes $CUDAHOSTCXX. If the prefix has a host compiler of its own, an unset CC or CXX gets that one. A
 * preset compiler that the toolkit refuses is replaced; one that it accepts stays.
 */
#pragma once

#include "shell/activation.h"

/*
 * `env` is the user's own environment. The reporter of `changes`, if any, is told what was replaced. This
 * runs the preset compilers, so it is too slow for every prompt.
 */
void host_compiler_env_add(struct activation *changes, const struct prefix *prefix, const struct strv *env);
