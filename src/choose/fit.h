/* Which toolkits meet a list of needs on a machine, and how well. */
#pragma once

#include "host/compat.h"
#include "project/needs.h"

struct fit {
	struct version cuda;
	int cost;     /* 0: it is what every need was built for, and nothing has to be pinned */
	bool in_full; /* the driver and every GPU serve it with no limits */
	bool needs_compat;
	bool needs_cudnn;
	struct range cudnn;
};

/* The best first. */
struct fits {
	VEC(struct fit);
};

/* Only the needs that have options have a say. */
void fits_find(const struct compat *compat, const struct driver *driver, const struct needs *needs,
	       struct fits *fits);
/* Negative if `a` is the better. */
int fit_compare(const struct fit *a, const struct fit *b);
/* The option by which a need is met with that toolkit, or NULL. */
const struct need_option *fit_option(const struct compat *compat, const struct driver *driver,
				     const struct need *need, struct version cuda);
/* The cuDNN minors that could go with a fit, best first; `passed_over` says why a better one cannot. */
void fit_cudnns(const struct compat *compat, const struct driver *driver, const struct fit *fit,
		struct strv *cudnns, char **passed_over);
void fits_clear(struct fits *fits);

/* Each says what one party demands: "torch 2.4.1 (requirements.txt:1) needs CUDA 12.1". */
char *demand_of_need(const struct need *need);
char *demand_of_driver(const struct driver *driver);
char *demand_of_gpu(const struct compat *compat, const struct gpu *gpu);
/* For needs that nothing fits: fills the error with the two parties that collide. */
int demands_collide(const struct compat *compat, const struct driver *driver, const struct needs *needs,
		    struct error *err);
