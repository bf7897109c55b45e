/* A tree for Windows is written on Linux, which allows much that would go wrong once it is copied there. */
#pragma once

#include "store/layout.h"

/*
 * Turns the links of a sorted layout into files, and refuses names that Windows would interpret differently.
 */
must_check int windows_fit_layout(struct layout *layout, struct error *err);
