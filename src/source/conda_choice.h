/* Choosing conda packages that agree with one another, which the newest build of each need not. */
#pragma once

#include "source/conda_package.h"

struct conda_choice {
	const struct conda_packages *known;
	/* Whether a package may be taken at all, and if so how much it is preferred: 0 for not. */
	int (*merit)(const struct conda_package *package, const void *context);
	const void *context;
	const struct strv *usable; /* the names that we ever take; others have no say, and may be missing */
	VEC(const struct conda_package *);
	long steps;
};

/* Adds a package for each "NAME [VERSIONS]", and those that they pin. False, with nothing added, if there is
 * no such set.
 */
bool conda_choose(struct conda_choice *choice, const struct strv *names);
const struct conda_package *conda_chosen(const struct conda_choice *choice, const char *name);
bool conda_knows(const struct conda_packages *known, const char *name);
void conda_choice_clear(struct conda_choice *choice);
