/* Describes the process that started a shim, from /proc. Without /proc, no information is available. */
#pragma once

#include "base/error.h"
#include "base/strv.h"

/* Its "cwd" or "exe", or NULL. */
char *parent_link(const char *name);
/* Adds the words of its "comm" or "cmdline". */
void parent_words(const char *name, struct strv *words);
/* For a parent that is a compiler cache: makes its key depend on the compiler that `argv` starts with. */
must_check int parent_add_identity(struct strv *argv, struct error *err);
