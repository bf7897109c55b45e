/*
 * NVIDIA's libraries in a Python environment, installed as wheels or as conda packages. Nothing is executed.
 */
#pragma once

#include "model/catalog.h"
#include "model/listing.h"
#include "select/python.h"

/*
 * Adds a component for each package of that CUDA minor. Its `url` is the package's list of files, which is
 * not read here. Adds none if the environment's CUDA runtime has another version. The compiler is never among
 * them.
 */
void environment_packages_list(const struct python *python, struct version cuda, struct components *packages);
/* Adds a package's headers and libraries: `path` is in the component layout, and `target` is absolute. */
must_check int environment_packages_files(const struct component *package, struct listing *files,
					  struct error *err);
