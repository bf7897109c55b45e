/* A range of versions. */
#pragma once

#include "base/version.h"

/* Both ends are included, with every version that starts with them: up to 2.4 admits 2.4.1. An empty end is
 * open. */
struct range {
	struct version from, to;
};

bool range_holds(struct range range, struct version version);
struct range range_intersect(struct range a, struct range b);
bool range_is_empty(struct range range);
/* Intersects it with these ends, unless nothing would be left. Returns whether it did. */
bool range_narrow(struct range *range, struct version from, struct version to);
/* "12.4", "12.1 to 12.6" or "12.2 or later"; "" if both ends are open. */
struct short_text range_text(struct range range);
/* "CUDA 11.0 to 11.8" or "any CUDA". */
char *range_describe_cuda(struct range range);
