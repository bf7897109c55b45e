/*
 * Works out which CUDA releases a source's wheels make up, and which wheel provides each component of a
 * release.
 */
#pragma once

#include "source/wheel_index.h"

/* Adds the names of a component's wheels for a CUDA major, from the catalog. Returns false for those that
 * have no headers. */
bool wheel_names(const struct wheel_index *wheel_index, const char *component, int cuda_major,
		 struct strv *names);
/* Adds X.Y.Z if the wheels match that exact release, and X.Y if they only match the minor version. */
must_check int wheel_releases(struct wheel_index *wheel_index, struct strv *labels, struct error *err);
/*
 * Adds a pick (see wheel_index_pick) for each of the components, in their order; "" where there can be none.
 */
must_check int wheel_choose(struct wheel_index *wheel_index, struct version release,
			    const struct components *components, struct strv *picks, struct error *err);
