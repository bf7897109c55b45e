/*
 * The GPU code in a binary. nvcc embeds one container, a fatbin, for each source file, with an entry for each
 * target. The file is untrusted and never run.
 *
 * Containers are found by their magic number, not by section. That also finds those of static archives and
 * DLLs, and those that cuFFT keeps among its data.
 */
#pragma once

#include "base/mapping.h"
#include "model/gpu_target.h"

struct fatbin_target {
	struct gpu_target target;
	/*
	 * False if it occurs only in containers with no code, such as the one that nvcc adds when it links.
	 */
	bool has_kernels;
	struct version cuda; /* the toolkit that compiled it; empty if that is not known */
};

/* Lists each target once: machine code first, then PTX, then LTO, each starting with the oldest GPU. */
struct fatbin {
	VEC(struct fatbin_target);
};

/* Fails with ERROR_CORRUPT if a container is truncated. A bare cubin gives its one target. */
must_check int fatbin_scan(const struct mapping *file, struct fatbin *fatbin, struct error *err);
bool fatbin_is_cubin(const struct mapping *file);
/* The newest toolkit that compiled any of it; empty if that is not known. */
struct version fatbin_cuda(const struct fatbin *fatbin);
void fatbin_clear(struct fatbin *fatbin);
