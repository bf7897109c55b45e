/*
 * Forward compatibility: NVIDIA's newer user-space driver over an older kernel module. Whether a machine
 * supports it is read from the kernel's files with libc alone, since the hook and the shims decide it too.
 */
#pragma once

#include "select/prefix.h"

#define FORWARD_COMPAT_COMPONENT "cuda_compat"

/* The kernel module's version; empty if none is loaded. */
struct version forward_compat_kernel_driver(void);
/* As NVIDIA spells it: 535.104.05. */
struct short_text forward_compat_driver_text(struct version release);
/*
 * Why this machine cannot use the compat libraries of that driver release, or NULL if it can. Only its first
 * number is needed: `driver_branch` of share/toolkits.tsv is enough for a CUDA minor version.
 */
char *forward_compat_obstacle(struct version release);
/* The driver release of the compat libraries in the toolkit at `path`; empty if it has none. */
struct version forward_compat_release(const char *path);
/* Sets the folder that goes on LD_LIBRARY_PATH with this prefix, if any. Follows CUDAENV_COMPAT. */
must_check int forward_compat_folder(const struct prefix *prefix, char **folder, struct error *err);
