/*
 * Who may use a root is decided by the mode of its own folder, and not by the umask of whoever wrote last:
 * one stored file serves many prefixes and outlives them. All inside can be read by whoever may enter, and
 * the group may write inside if it may write the root.
 */
#pragma once

#include "base/memory.h"

#include <sys/types.h>

/* Sets the umask for writing in `root`, and returns the one before. */
mode_t access_enter(const char *root);
/* Opens what the umask of an earlier cudaenv closed, as far as it is this user's: all but the prefixes. */
void access_repair_root(const char *root);
/* The same for one prefix. Says whether anything was closed. */
bool access_repair_prefix(const char *folder);
