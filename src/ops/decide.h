/* Decides the outcome of an install: which prefix it produces, and what that prefix's receipt will say. */
#pragma once

#include "ops/context.h"
#include "ops/workspace.h"
#include "resolve/place.h"
#include "resolve/resolve.h"

struct target {
	char *name;
	struct receipt receipt;
	struct prefix existing; /* the prefix of that name, if there is one */
	bool is_foreign;        /* it is adopted or shared, and is used unchanged */
};

/* Without `workspace`, nothing is written, and local archives are identified by their file names alone. */
must_check int decide(struct context *context, const struct workspace *workspace, const struct order *order,
		      struct target *target, struct error *err);
void target_clear(struct target *target);
