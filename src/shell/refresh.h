/* The command that moves a configured build folder to the selected toolkit, for the user to paste. */
#pragma once

#include "select/build_folder.h"

/*
 * The command runs under `spec`, and uses relative paths for anything below `here`. It keeps the folder's
 * options; for CMake that needs the prefix's `view`. Any of the three may be NULL.
 */
char *refresh_command(const struct build_folder *folder, const char *spec, const char *view,
		      const char *here);
/* The same for CMake, where the build folder is known only as a shell expression. */
char *refresh_cmake_command(const char *view, const char *spec, const char *build);

/* A script for `cmake -C` that removes from the cache what CMake found in another toolkit. */
extern const char refresh_cmake_script[];
