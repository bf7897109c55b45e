/*
 * Build folders of CMake and Meson. Each keeps the toolkit that it was configured with, even after the pin
 * has changed. The shims and the guard read them too, so the few facts are parsed with libc alone.
 */
#pragma once

#include "base/version.h"

enum build_tool {
	BUILD_NONE,
	BUILD_CMAKE,
	BUILD_MESON,
};

struct build_folder {
	enum build_tool tool;
	char *path;
	char *source;         /* the project's folder; may be NULL */
	char *toolkit;        /* some path inside the toolkit that it was configured with; may be NULL */
	struct version cuda;  /* of that toolkit at the time; may be empty */
	struct version cmake; /* the version that wrote the cache */
	char *cache;          /* a line break and the text of CMakeCache.txt; NULL for Meson */
};

/* Returns whether `path` is a build folder. */
bool build_folder_open(struct build_folder *folder, const char *path);
/* The value of an entry of CMake's cache, or NULL. */
char *build_folder_entry(const struct build_folder *folder, const char *name);
/* Whether it was configured with another toolkit than this one, whose path is NULL if it is not installed. */
bool build_folder_is_stale(const struct build_folder *folder, const char *toolkit, struct version cuda);
/* Whether `path` is inside the toolkit, after resolving symbolic links. */
bool build_folder_path_is_in(const char *path, const char *toolkit);
/* "CUDA 12.4 (PATH)", as far as that is known. */
char *build_folder_describe(const struct build_folder *folder);
void build_folder_clear(struct build_folder *folder);
