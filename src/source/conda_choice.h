/* Chooses conda packages that are compatible with one another. The newest builds of each may not be. */
#pragma once

#include "source/conda_package.h"

struct conda_choice {
	const struct conda_packages *known;
	/* Returns how much a package is preferred, or 0 if it must not be used. */
	int (*merit)(const struct conda_package *package, const void *context);
	const void *context;
	const struct strv *usable; /* the names that we install; others are ignored, and may be missing */
	VEC(const struct conda_package *);
	long steps;
};

/*
 * Adds a package for each "NAME [VERSIONS]", and those that they pin. False, with nothing added, if there is
 * no such set.
 */
bool conda_choose(struct conda_choice *choice, const struct strv *names);
const struct conda_package *conda_chosen(const struct conda_choice *choice, const char *name);
bool conda_knows(const struct conda_packages *known, const char *name);
void conda_choice_clear(struct conda_choice *choice);
