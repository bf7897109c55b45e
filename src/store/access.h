/*
 * The permissions of the data directory decide who may use its files. The writer's umask is ignored, because
 * one stored file is shared by many prefixes and outlives them. Anyone who may enter it can read everything
 * inside. If the group may write to it, the group may also write everything inside.
 */
#pragma once

#include "base/memory.h"

#include <sys/types.h>

/* Sets the umask for writing in `root`, and returns the previous umask. */
mode_t access_enter(const char *root);
/* Makes this user's files outside the prefixes readable, where an earlier cudaenv's umask restricted them. */
void access_repair_root(const char *root);
/* The same for one prefix. Returns whether it changed anything. */
bool access_repair_prefix(const char *folder);
