/* Adds the files that build tools expect in a toolkit, but that NVIDIA's wheels leave out. */
#pragma once

#include "store/layout.h"

/* Adds unversioned names, nvvm/lib64, stubs and .pc files, or for Windows import libraries, if the plan has a
 * wheel. */
void post_install_wheels(struct layout *layout, const struct plan *plan);
