/*
 * Diagnoses problems on this machine and in this shell, without compiling anything or importing any Python
 * module.
 */
#pragma once

#include "choose/choose.h"
#include "host/compat.h"
#include "model/finding.h"
#include "project/installed.h"
#include "select/selection.h"

struct examination {
	const struct roots *roots;
	struct machine machine;
	struct project project;
	struct prefixes installed;
	struct selection selection;
	struct strv nvccs; /* on PATH, in order */
	char *toolkit;     /* the selected prefix's folder, or else that of the first nvcc; may be NULL */
	struct version cuda, cudnn;
	bool tools_only;    /* it is the headerless nvcc that conda's frameworks install for its ptxas */
	char *system_cudnn; /* a cuDNN on the loader's default path; may be NULL */
	struct installed environment;
	struct strv needed_folders; /* folders on the loader's path that a framework loads libraries from */
	struct findings findings;
};

/* Waits less than a second for the driver, even if the driver hangs. */
must_check int doctor_examine(const struct roots *roots, struct reporter *reporter,
			      struct examination *examination, struct error *err);
void examination_clear(struct examination *examination);
/* "torch 2.6.0, built for CUDA 12.4". */
char *doctor_framework_title(const struct installed_framework *framework);

/* The checks that doctor_examine runs, in order. Each is defined in its own file. */
void doctor_check_driver(struct examination *examination);
void doctor_check_fit(struct examination *examination);
void doctor_check_compiler(struct examination *examination);
void doctor_check_toolkit(struct examination *examination);
void doctor_check_link(struct examination *examination);
void doctor_check_loader(struct examination *examination);
void doctor_check_frameworks(struct examination *examination);
void doctor_check_runtime(struct examination *examination, const struct installed_framework *framework);
void doctor_check_wheels(struct examination *examination);
void doctor_check_triton(struct examination *examination);
void doctor_check_environment_programs(struct examination *examination);
/* Applies the checks of `libs` to the shared libraries of the Python environment's packages. */
void doctor_check_extensions(struct examination *examination);

/* Returns the command that selects a toolkit in `range`, preferring one that suits the driver and GPUs. */
char *doctor_toolkit_remedy(const struct examination *examination, struct toolkit_range range);
/*
 * Returns the command that enables forward compatibility so that the driver can run `cuda`, or NULL if that
 * would not help.
 */
char *doctor_compat_remedy(const struct examination *examination, struct version cuda);
/* The newest cuDNN for this CUDA, of that major if one is given, that runs here; empty if there is none. */
struct version doctor_fitting_cudnn(const struct examination *examination, struct version cuda,
				    struct version major);
/* Returns the command that removes a folder from the loader's path. */
char *doctor_path_without(const char *folder);
/* Adds the folders in which the loader looks for a library when no RPATH names one. */
void doctor_loader_folders(struct strv *folders);
