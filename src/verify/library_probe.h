/*
 * Loads a library by soname, as a program would, and makes cuBLAS, cuDNN and NCCL compute. It needs no
 * compiler, so a runtime prefix is checked too. Runs in a process of its own, and says, a line each:
 *
 *   loaded PATH | unloadable WHY | version X.Y.Z | cuda X.Y | computed WHAT | failed WHY
 */
#pragma once

#include "base/strv.h"

bool library_probe_computes(const char *name);
/* The first soname is the main library's. */
void library_probe(const char *name, bool compute, char *const *sonames, int output);
