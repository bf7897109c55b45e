/* Paths. Results that are `char *` are the caller's to free. */
#pragma once

#include "base/strv.h"

char *path_join(const char *folder, const char *name);
const char *path_name(const char *path);
/* "." for a bare name. */
char *path_parent(const char *path);
bool path_is_absolute(const char *path);
/* Whether it is "/", or the top of a drive or a share. */
bool path_is_top(const char *path);
/* False for a bare name. */
bool path_has_folder(const char *path);
/* Resolves ".", ".." and doubled slashes by text alone. A relative result may start with "..". */
char *path_normalize(const char *path);
char *path_absolute(const char *path);
/* What follows `folder` in `path` ("" for the folder itself), or NULL. */
const char *path_below(const char *path, const char *folder);
/*
 * The relative target for a symbolic link at `link` to `target`. Both must be normalized, and relative to the
 * same folder.
 */
char *path_relative(const char *link, const char *target);
/* NULL unless `path` is a symbolic link. */
char *path_link_target(const char *path);
char *path_of_self(void);

bool path_exists(const char *path);
bool path_is_folder(const char *path);
bool path_is_program(const char *path);
/* Whether `folder`/`name` exists. */
bool path_holds(const char *folder, const char *name);
/* Whether both lead to one file. */
bool path_same(const char *a, const char *b);
/* `path` itself or its nearest ancestor that exists. */
char *path_existing_ancestor(const char *path);
/* Adds the paths below `folder` that match a shell pattern, sorted. `folder` itself is taken literally. */
void path_glob(struct strv *found, const char *folder, const char *pattern);
/* `folder`/`name`, plus .exe on Windows. */
char *path_of_program(const char *folder, const char *name);
/* Adds every program of that name in the folders of a PATH value, in order. */
void path_find_all(struct strv *found, const char *name, const char *search);
/* The first such program, or NULL. `search` may be NULL. */
char *path_find_in(const char *name, const char *search);
/* The same on this process's PATH. */
char *path_find(const char *name);
