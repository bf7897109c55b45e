/* A file in memory, for reading a few places of a large one. */
#pragma once

#include "base/error.h"

struct mapping {
	const unsigned char *data; /* NULL for an empty file */
	size_t size;
};

must_check int mapping_init(struct mapping *mapping, const char *path, struct error *err);
void mapping_clear(struct mapping *mapping);
