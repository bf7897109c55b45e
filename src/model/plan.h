/*
 * What a prefix is made of, and the request that it was made for. Every source produces a plan, a receipt
 * records one, and a lock file holds one for each platform.
 */
#pragma once

#include "model/request.h"

struct plan {
	struct version cuda;
	/*
	 * Empty for a library that the plan lacks. A library with no archive comes from the base or the
	 * adopted toolkit.
	 */
	struct version libraries[LIBRARY_COUNT];
	char *platform;
	char *source; /* the toolkit's: a source as it is shown, "file" or "adopted" */
	char *base;   /* an adopted or shared toolkit whose files the prefix links to; may be NULL */
	struct components components;
	struct request request; /* empty in a file of format 1 */
};

/* Sets each library's version from its archives, where the plan does not have it yet. */
void plan_find_libraries(struct plan *plan);
void plan_drop_library(struct plan *plan, int library);
/* Whether the library is part of its name, and not just added in place. */
bool plan_names_library(const struct plan *plan, int library);
/* Its exact versions: the name that cudaenv gives it. */
struct spec plan_spec(const struct plan *plan);
/* Whether its nvcc reads NVCC_CCBIN. */
bool plan_reads_ccbin(const struct plan *plan);

bool plan_fits_spec(const struct plan *plan, const struct spec *spec);
/* Whether it has every archive of `other`, by hash, with at least their options. */
bool plan_holds(const struct plan *plan, const struct plan *other);

void plan_copy(struct plan *to, const struct plan *from);
void plan_clear(struct plan *plan);
