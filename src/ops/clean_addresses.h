/* Removes sources' paths, which may hold secrets, from the receipts and the inventory of an older cudaenv. */
#pragma once

#include "ops/workspace.h"

/* The addresses move to the user's private file. A failure is a warning, and the next writer tries again. */
void clean_addresses(const struct workspace *workspace);
