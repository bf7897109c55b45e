/*
 * Removes from an nvcc command the -gencode targets that the wanted GPUs do not need.
 *
 * Each GPU keeps the newest machine code that it can run, and any that is specific to its architecture or
 * family (sm_90a, sm_100f). It keeps PTX only if it has no machine code. One target always remains, and a
 * command with a -gencode that is not understood is left as it is.
 */
#pragma once

#include "base/strv.h"

/* Set by `run --gpu` and `exec --gpu` to a list of compute capabilities, such as "8.6,9.0". */
#define GENCODE_GPUS "CUDAENV_GPU_TARGETS"

/* `gpus` is the value of that variable; NULL changes nothing. `arguments` may start with argv[0]. */
void gencode_filter(struct strv *arguments, const char *gpus);
