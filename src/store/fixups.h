/* Changes to the prefix's own copies of NVIDIA's files. The store and adopted toolkits are never touched. */
#pragma once

#include "store/layout.h"

/* Patches headers and nvcc.profile, adds the launcher bin/nvcc, and records the patches in the receipt. */
void fixups_apply(struct layout *layout, struct receipt *receipt);
/* One line about a recorded fix-up. */
const char *fixups_describe(const char *id);
