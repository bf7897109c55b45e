/*
 * Adds what NVIDIA's installer and package scripts would add to the archives' files, because build tools rely
 * on it.
 */
#pragma once

#include "store/layout.h"

/*
 * Adds links, version files and .pc files. `path` is where the prefix will be installed; if it is NULL, the
 * tree is relocatable.
 */
void post_install_prefix(struct layout *layout, const struct plan *plan, const char *path);
/* The activation script of a stand-alone tree. */
void post_install_activation_script(struct layout *layout, const struct plan *plan, const char *path);
