/*
 * The list of GPUs that --gpu and CUDAENV_GPU give, such as "native" or "h100,8.6,sm_120".
 *
 * Items are separated by commas, semicolons or spaces, and letter case does not matter. An item is "native"
 * (this machine's GPUs), a compute capability (8.6, 86, sm_86, 9.0a, 8.6+PTX), or a name in
 * share/gpu-names.tsv.
 */
#pragma once

#include "host/driver.h"

/* The option's value if it was given, else CUDAENV_GPU, else NULL. */
const char *gpu_list_setting(const char *option);
/* Checks the syntax and the names without looking at the machine. NULL is accepted. */
must_check int gpu_list_check(const char *list, struct error *err);
/* Whether the list has the item "native". If not, gpu_list_apply accepts an empty driver. */
bool gpu_list_has_native(const char *list);
/*
 * Replaces the driver's GPUs by those of the list, one for each compute capability, and changes no other
 * field. NULL changes nothing. A bad list, or "native" with no GPU, is an error.
 */
must_check int gpu_list_apply(const char *list, struct driver *driver, struct error *err);
/* Adds the GPUs that a build is for when the machine has none. Not every toolkit supports all of them. */
void gpu_list_add_portable(struct driver *driver);
