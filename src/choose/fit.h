/* Which toolkits meet a list of needs on a machine, and how well. choose.h is built on this. */
#pragma once

#include "choose/machine.h"
#include "project/needs.h"

struct fit {
	struct version cuda;
	int cost;     /* 0: it is what every need was built for, and no package has to be pinned */
	bool in_full; /* the driver and every GPU support it without limits */
	bool needs_compat;
	bool needs_cudnn;
	struct range cudnn;
};

/* The best first. */
struct fits {
	VEC(struct fit);
};

/* Needs without options are ignored. */
void fits_find(const struct machine *machine, const struct needs *needs, struct fits *fits);
/* Negative if `a` is better. */
int fit_compare(const struct fit *a, const struct fit *b);
/* The option that meets a need with that toolkit, or NULL. */
const struct need_option *fit_option(const struct machine *machine, const struct need *need,
				     struct version cuda);
/* How well a build of a framework runs on a GPU. No toolkit changes that. */
enum gpu_fit fit_build_to_gpu(const struct compat *compat, const char *framework,
			      const struct framework_build *build, struct version cc);
/*
 * Adds the cuDNN minors that are compatible with a fit, best first. `passed_over` says why a better one was
 * rejected.
 */
void fit_cudnns(const struct machine *machine, const struct fit *fit, struct strv *cudnns,
		char **passed_over);
/* A few words on how the machine runs that toolkit; NULL if it has no driver. */
const char *fit_describe(const struct machine *machine, struct version cuda);
void fits_clear(struct fits *fits);

/*
 * Defined in conflict.c. Each describes one requirement, such as "torch 2.4.1 (requirements.txt:1) needs CUDA
 * 12.1".
 */
char *demand_of_need(const struct need *need);
char *demand_of_driver(const struct driver *driver);
char *demand_of_gpu(const struct compat *compat, const struct gpu *gpu);
/* When nothing fits, names the two requirements that conflict. */
char *conflict_describe(const struct machine *machine, const struct needs *needs, bool *is_among_needs);
