/*
 * Which drivers, GPUs, toolkits and libraries work together, from the tables in share/. A release newer than
 * the tables is assumed to work.
 */
#pragma once

#include "base/data.h"
#include "host/driver.h"

struct compat {
	struct table toolkits, gpus, cudnn, builds;
};

enum driver_fit {
	DRIVER_TOO_OLD,
	DRIVER_SAME_MAJOR, /* runs machine code, but cannot compile the toolkit's PTX */
	DRIVER_FITS,
};

enum gpu_fit {
	GPU_TOO_OLD,
	GPU_ONLY_PTX,   /* newer than the toolkit: the driver has to compile for it */
	GPU_SAME_MAJOR, /* runs the machine code of an earlier minor */
	GPU_FITS,
};

void compat_init(struct compat *compat);
void compat_clear(struct compat *compat);

/* A cell of the toolkit's row; "" if there is none. */
const char *compat_toolkit_cell(const struct compat *compat, struct version cuda, const char *column);
const char *compat_gpu_cell(const struct compat *compat, struct version cc, const char *column);

/* A driver whose version is not known fits. */
enum driver_fit compat_driver_fit(const struct driver *driver, struct version cuda);
enum gpu_fit compat_gpu_fit(const struct compat *compat, struct version cc, struct version cuda);
/*
 * The newest architecture that this toolkit compiles for and this GPU runs, according to the tables; empty if
 * none.
 */
struct version compat_best_architecture(const struct compat *compat, struct version cc, struct version cuda);
/*
 * Whether a build made for CUDA `built` ("11.2", "12") works with this toolkit. `library` is cuDNN's version,
 * if the build is cuDNN.
 */
bool compat_build_serves(struct version built, struct version cuda, struct version library);
bool compat_cudnn_exists(const struct compat *compat, struct version cudnn, struct version cuda);
/*
 * False if this release of the library is known to have no build for this toolkit, although its manifest
 * suggests one.
 */
bool compat_library_may_serve(const char *library, struct version release, struct version cuda);
/* The first driver branch that fully supports the toolkit; empty if the tables do not have it. */
struct version compat_driver_branch(struct version cuda);

/* Each gives a sentence about what does not fit, or NULL if it does. */
char *compat_driver_problem(const struct compat *compat, const struct driver *driver, struct version cuda);
char *compat_gpu_problem(const struct compat *compat, const struct gpu *gpu, struct version cuda);
char *compat_cudnn_problem(const struct compat *compat, const struct driver *driver, struct version cudnn,
			   struct version cuda);
/* The same for any library in library_table. */
char *compat_library_problem(const struct compat *compat, const struct driver *driver, int library,
			     struct version release, struct version cuda);
/* "CUDA 8.0 to 12.9" or "CUDA 12.8 or later". */
char *compat_toolkit_range(const struct compat *compat, struct version cc);
