/*
 * The shims run a copy of cudaenv-shim, so they keep working if cudaenv is removed. SHIM_ORIGIN, beside the
 * copy, is a symbolic link to the installed program that it was made from. When an upgrade replaces that
 * program, the copy executes the new program instead of itself, until the next cudaenv command makes a new
 * copy.
 *
 * Windows has no such link. There, only a cudaenv command updates the shims.
 */
#pragma once

#include "base/error.h"

#define SHIM_ORIGIN ".installed-cudaenv-shim"

must_check int shim_origin_record(const char *folder, const char *installed, struct error *err);
/* Whether the shims folder has a copy that this user should replace with the program `installed`. */
bool shim_copy_is_outdated(const char *folder, const char *installed);
/* Called in a shim. If the installed program was upgraded and can be run, executes it and does not return. */
void shim_origin_follow(char **argv);
