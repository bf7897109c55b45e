/*
 * What a prefix is made of, and the request that this answers. Every source ends in a plan, a receipt
 * records one, and a lock file holds one for each platform.
 */
#pragma once

#include "model/request.h"

struct plan {
	struct version cuda;
	/* Empty for those that it lacks. One with no archive is the base's, or an adopted toolkit's. */
	struct version libraries[LIBRARY_COUNT];
	char *platform;
	char *source; /* the toolkit's: a source as it is shown, "file" or "adopted" */
	char *base;   /* an adopted or shared toolkit whose files the prefix links to; may be NULL */
	struct components components;
	struct request request; /* empty in a file of format 1 */
};

/* Sets the versions of the libraries that only its archives tell of. */
void plan_find_libraries(struct plan *plan);
void plan_drop_library(struct plan *plan, int library);
/* Whether the library is part of its name, and not just added in place. */
bool plan_names_library(const struct plan *plan, int library);
/* Its exact versions: the name that cudaenv gives it. */
struct spec plan_spec(const struct plan *plan);
/* Whether its nvcc reads NVCC_CCBIN. */
bool plan_reads_ccbin(const struct plan *plan);

bool plan_fits_spec(const struct plan *plan, const struct spec *spec);
/* Whether it has each of the very archives of `other`, with at least their options. */
bool plan_holds(const struct plan *plan, const struct plan *other);

void plan_copy(struct plan *to, const struct plan *from);
void plan_clear(struct plan *plan);
