/* Parses version ranges as pip, Poetry and conda write them, and build names such as cu124. */
#pragma once

#include "model/range.h"

enum accelerator {
	ACCELERATOR_CUDA,
	ACCELERATOR_CPU,
	ACCELERATOR_ROCM,
	ACCELERATOR_XPU,
};

/* What "cu124", "cuda12x", "cpu" or "rocm6.2" says. */
struct flavour {
	bool is_named;
	enum accelerator accelerator;
	struct version cuda;
};

/* ">=2.1,<2.5", "~=2.4.0", "^2.1", "12.4.*", "11.8|12.1" or "". False if it is none of these. */
bool bounds_parse(const char *text, struct range *bounds);

/* The upper end of "below `version`": 2.4 for 2.5.0. `version` must not be empty. */
struct version version_predecessor(struct version version);

/* The first such word in a local version, a build string, a package's name or an image's tag. */
struct flavour flavour_of(const char *text);
/* Which builds of that framework an index holds, by an address such as .../whl/cu124. */
struct flavour flavour_of_index(const char *url, const char *framework);
/* "CPU", "ROCm". */
const char *accelerator_name(enum accelerator accelerator);
