/* What is wrong on this machine and in this shell. It reads files and asks the driver; it compiles nothing.
 */
#pragma once

#include "check/finding.h"
#include "host/compat.h"
#include "select/selection.h"

struct examination {
	struct compat compat;
	struct driver driver;
	char *kernel_module; /* its version; may be NULL */
	struct prefixes installed;
	struct selection selection;
	struct strv nvccs; /* on PATH, in order */
	char *toolkit;     /* the selected prefix's folder, or else that of the first nvcc; may be NULL */
	struct version cuda, cudnn;
	char *system_cudnn; /* the file of one on the loader's own path; may be NULL */
	struct findings findings;
};

/* Takes less than a second, whatever the driver does. */
must_check int doctor_examine(const struct roots *roots, struct reporter *reporter,
			      struct examination *examination, struct error *err);
void examination_release(struct examination *examination);

/* Its two halves: the driver and the GPUs; the paths and variables. */
void doctor_check_machine(struct examination *examination);
void doctor_check_paths(struct examination *examination);
/* The toolkit that an nvcc belongs to: its real folder's parent. */
char *doctor_toolkit_of(const char *nvcc);
