/*
 * Loads a library by soname, as a program would, and runs a computation with cuBLAS, cuDNN or NCCL. It needs
 * no compiler, so a runtime prefix is checked too. It runs in its own process, and prints these lines:
 *
 *     loaded PATH | unloadable WHY | version X.Y.Z | cuda X.Y | computed WHAT | failed WHY
 */
#pragma once

#include "base/strv.h"

bool library_probe_computes(const char *name);
/* The first soname is the main library's. */
void library_probe(const char *name, bool compute, char *const *sonames, int output);
