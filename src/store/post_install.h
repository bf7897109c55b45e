/* What NVIDIA's installer and package scripts add to the archives' files, and build tools count on. */
#pragma once

#include "store/layout.h"

/* Links, version files and .pc files. Without `path`, where the prefix will stand, the tree can be moved. */
void post_install_prefix(struct layout *layout, const struct plan *plan, const char *path);
/* The activation script of a stand-alone tree. */
void post_install_activation_script(struct layout *layout, const struct plan *plan, const char *path);
