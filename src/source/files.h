/* Local files that the user supplies, recognised by their contents and not by their names. */
#pragma once

#include "model/plan.h"

/* Adds the file as the component "toolkit", after checking its length and its own checksum. */
must_check int files_add_runfile(const char *path, struct components *components, struct error *err);
/* Adds an archive or a .deb as a component of that name, whose version is not known yet. */
must_check int files_add_library(const char *path, const char *name, struct components *components,
				 struct error *err);
