/* What the checks of one verify run share. For src/verify alone. */
#pragma once

#include "base/process.h"
#include "host/compat.h"
#include "store/inventory.h"

enum {
	CHECK_TIMEOUT_MS = 300000
};

struct check_run {
	const struct prefix *prefix;
	const struct driver *driver;
	const char *own_root;
	struct compat compat;
	struct strv env; /* with the prefix selected */
	struct verdict *verdict;
};

void check_run_record(struct check_run *check_run, const char *name, const char *status, const char *format,
		      ...) printf_like(4);
/*
 * What to append to a sentence about an old driver; "" if this machine does not support forward
 * compatibility.
 */
const char *check_run_compat_advice(const struct check_run *check_run);
/* If no GPU can run this toolkit's code, records the check as skipped or failed, with the cause, and returns
 * true. */
bool check_run_record_no_gpu(struct check_run *check_run, const char *name, const char *done_so_far);

/* compile, run and ptx. */
must_check int check_kernel(struct check_run *check_run, struct error *err);
/* nvrtc, run and ptx. `library` is NVRTC's path, or NULL if the prefix has none. */
must_check int check_nvrtc(struct check_run *check_run, const char *library, struct error *err);
/* Records "run" or "ptx" from the output of a program that runs the kernel. `folder` may be NULL. */
must_check int check_run_kernel_program(struct check_run *check_run, const char *name, const char *folder,
					const char *const *argv, struct error *err);
void check_run_skip_runs(struct check_run *check_run, const char *why);
/* `name` is cublas, or a name in library_table. */
must_check int check_library(struct check_run *check_run, const char *name, struct error *err);

/* These are defined in check_posix.c and check_windows.c. This one chooses what compiles the kernel. */
must_check int check_compiler(struct check_run *check_run, struct error *err);
/*
 * Adds the names by which programs load a library (-1 is cuBLAS), and returns its folder. Its sub-libraries
 * follow the main one, because cuDNN loads them later by bare name.
 */
char *check_run_find_library(const struct prefix *prefix, int library, struct strv *names);
