/* NVIDIA's platforms, and which of them this machine is. */
#pragma once

#include "base/error.h"

struct platform {
	const char *name;   /* as in manifests */
	const char *target; /* the folder below targets/; NULL on Windows */
	const char *conda;  /* conda's name for it; NULL if it has none */
	int machine;        /* ELF's e_machine; 0 on Windows */
};

must_check int platform_find(const char *name, const struct platform **platform, struct error *err);
/* From CUDA 13 a Jetson uses the archives for Arm servers. `cuda_major` is 0 if it is not known. */
const struct platform *platform_of_machine(int cuda_major);
/* Whether this machine runs that platform's programs. */
bool platform_is_native(const struct platform *platform);
const char *platform_processor_name(int machine);
