/*
 * Every archive format is unpacked into the same component layout: bin/, include/, lib/, pkgconfig/, LICENSE
 * and whatever else the component has. There is no top folder, no targets/ and no lib64.
 */
#pragma once

#include "base/memory.h"

/* Maps a path relative to a toolkit's top folder into the component layout. */
char *naming_flatten(const char *path);
/*
 * The same for a path in a wheel, or from the site-packages of an installed one. NULL for what is left
 * out, such as Python files. Several paths may give "LICENSE".
 */
char *naming_wheel(const char *path);
/* Whether it is one of the large static libraries, which nvcc itself never links. */
bool naming_is_static(const char *path);
