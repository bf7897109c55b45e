/* Which toolkit is behind a program called nvcc, which may be a link or a wrapper. */
#pragma once

#include "base/version.h"

struct nvcc_origin {
	char *toolkit; /* NULL if a wrapper does not reveal it */
	struct version cuda;
};

/* An nvcc inside a toolkit is not run. Any other is run to ask where its toolkit is, and compiles nothing. */
void nvcc_origin_init(struct nvcc_origin *origin, const char *nvcc);
/*
 * Whether `nvcc` is a link to the real program, which then looks for its toolkit beside the link and fails.
 */
bool nvcc_is_stray_link(const char *nvcc);
void nvcc_origin_clear(struct nvcc_origin *origin);
