/* What nvcc compiles device code for, such as sm_90a or compute_80, and which GPUs can run the result. */
#pragma once

#include "base/version.h"

enum gpu_code {
	GPU_CODE_MACHINE, /* sm_90 */
	GPU_CODE_PTX,     /* compute_90, which the driver compiles when the program starts */
	GPU_CODE_LTO,     /* lto_90, which a later link step compiles */
};

struct gpu_target {
	enum gpu_code code;
	int number;  /* 90 */
	char suffix; /* 'a' for one architecture, 'f' for one family, or 0 */
};

/* Reads the name that `text` starts with and returns what follows it; NULL if there is none. */
const char *gpu_target_scan(const char *text, struct gpu_target *target);
struct short_text gpu_target_text(struct gpu_target target);
/* Whether a GPU of this compute capability can use it, after the driver or the linker has compiled it. */
bool gpu_target_runs_on(struct gpu_target target, struct version cc);
/* The first CUDA that writes this version of PTX, and whose driver can compile it. */
struct version gpu_ptx_cuda(struct version ptx);
/* Whether sm_NUMBER is a Jetson architecture, whose machine code no later desktop GPU runs. */
bool gpu_is_tegra(int number);
