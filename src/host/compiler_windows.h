/* Microsoft's compilers on this machine, and which of them a toolkit accepts. */
#pragma once

#include "host/compiler.h"

/*
 * The `major` of such a compiler is its _MSC_VER, such as 1939. `name` is cl.exe's path, its folder, or "cl".
 */
must_check int msvc_probe(const char *name, struct compiler *compiler, struct error *err);
/* Refuses one that the toolkit's host_config.h, which may be NULL, does not admit. */
must_check int msvc_check(const struct compiler *compiler, const char *host_config, struct error *err);
/*
 * Of the Visual Studios that vswhere lists, the newest whose compiler fits, or else the newest. Leaves
 * `found` empty if there is none.
 */
void msvc_search(const char *host_config, struct compiler *found);
/* The cl.exe that nvcc runs when this prefix is selected; NULL if there is none. */
char *msvc_of_prefix(const struct prefix *prefix);
/* Why nvcc finds no cl.exe, and what to do. */
const char *msvc_absence(const struct prefix *prefix, char **remedy);
