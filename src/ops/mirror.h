/* Creates a mirror: a folder in NVIDIA's layout that cudaenv can use as a source. */
#pragma once

#include "model/plan.h"
#include "ops/context.h"
#include "source/source.h"

struct mirror {
	const char *folder;
	struct context *context;
	size_t fetched, kept; /* out: archives */
};

/*
 * Adds a plan's archives and the manifests that it came from, verbatim. Files that are already there and
 * intact are not fetched again.
 */
must_check int mirror_add(struct mirror *mirror, const struct plan *plan, struct error *err);
