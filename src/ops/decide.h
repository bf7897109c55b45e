/* What an install is to end in: which prefix, and what its receipt will say. */
#pragma once

#include "ops/context.h"
#include "ops/workspace.h"
#include "resolve/place.h"
#include "resolve/resolve.h"

struct target {
	char *name;
	struct receipt receipt;
	struct prefix existing; /* the prefix of that name, if there is one */
	bool is_foreign;        /* it is adopted or shared, and serves as it is */
};

/* Without `workspace`, nothing is written, and the user's own archives are known by their names alone. */
must_check int decide(struct context *context, const struct workspace *workspace, const struct order *order,
		      struct target *target, struct error *err);
void target_clear(struct target *target);
