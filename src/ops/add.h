/* Adding components and libraries to the selected version, and to whatever selects it. */
#pragma once

#include "ops/install.h"

/*
 * Installs what the order names. Under a pin, the pin and its lock then record it. If adding a library
 * creates a new prefix, the global version or the project's recorded choice is updated to select it. Sets
 * `pinned` if a pin was used.
 */
must_check int add_to_selection(struct context *context, struct order *order,
				struct installation *installation, bool *pinned, struct error *err);
