/* The NVIDIA driver and its GPUs, asked through dlopen in a child process, which may hang or crash. */
#pragma once

#include "base/error.h"
#include "base/process.h"
#include "base/version.h"

enum {
	CUDA_ERROR_STUB = 34,
	CUDA_ERROR_NO_DEVICE = 100,
	CUDA_ERROR_NEW_PTX = 222,
	DRIVER_TIMEOUT_MS = 60000,
};

struct gpu {
	char name[96];
	struct version cc;
};

/* Plain data, since it crosses a pipe. */
struct driver {
	char library[1024];  /* the real path of the libcuda.so.1 that loads; "" if none does */
	char release[80];    /* "580.95.05"; "" if it is not known */
	struct version cuda; /* the newest CUDA version that it fully supports */
	int nvml_error;
	int init_error; /* of cuInit, or 34 for a stub */
	bool hung;      /* the time ran out, or the child died */
	size_t gpu_count;
	struct gpu gpus[32]; /* if cuInit has succeeded, those that programs see */
};

/* cuInit takes long, so without `initialise` it is called only if NVML names no GPU. */
must_check int driver_probe(struct driver *driver, bool initialise, int timeout_ms, struct error *err);
/* Whether a CUDA program would find a GPU. */
bool driver_is_usable(const struct driver *driver);
/* Whether there is simply no GPU for this process, which is not a fault. */
bool driver_is_absent(const struct driver *driver);
/* Why programs find no GPU. */
char *driver_trouble(const struct driver *driver);

/* What the child of driver_probe does. */
void driver_answer(int output, bool initialise);

/* These are defined in driver_posix.c and driver_windows.c. */
extern const char driver_library[];
/* How to get a driver. */
extern const char driver_advice[];
void *driver_open_nvml(void);
must_check int driver_run_child(struct process *child, bool initialise, struct error *err);
