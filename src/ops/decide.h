/* What an install is to end in: which prefix, and what its receipt will say. */
#pragma once

#include "ops/workspace.h"
#include "resolve/place.h"
#include "resolve/resolve.h"

struct deciding {
	const struct roots *roots; /* NULL: no installed prefix is considered */
	/* NULL: nothing is written, and the user's own files are not looked into. */
	const struct workspace *workspace;
	struct sources *sources;
	struct machine *machine; /* NULL: the plan is for other machines */
};

struct target {
	char *name;
	struct receipt receipt;
	struct prefix existing; /* the prefix of that name, if there is one */
	bool is_foreign;        /* it is adopted or shared, and serves as it is */
};

must_check int decide(const struct deciding *deciding, const struct order *order, struct target *target,
		      struct error *err);
void target_clear(struct target *target);
