/* Finds out which build runs this process, from the working directory and from /proc. */
#pragma once

#include "select/build_folder.h"

/*
 * Returns the pinned source folder of the CMake or Meson build that runs `argv`, wherever its build folder
 * is. Returns NULL if the working directory should decide instead. Opens `build` if the working directory is
 * in a configured build folder.
 */
char *caller_find_project(char *const *argv, struct build_folder *build);
/* Opens the build folder that the working directory is in, and returns whether there is one. */
bool caller_find_build(struct build_folder *build);
/* The pin of the source folder, if the working directory is in a build folder; or NULL. */
char *caller_find_pin_of_build(void);
/* That source folder itself, or NULL. */
char *caller_find_source_of_build(void);
/* Whether `argv` is the preprocessor run from which ccache or sccache makes its key. */
bool caller_is_compiler_cache(char *const *argv);
