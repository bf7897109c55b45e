/* Decides what the toolkit of a Python environment consists of. It writes nothing. */
#pragma once

#include "ops/context.h"
#include "select/prefix.h"

struct environment_target {
	const struct roots *roots; /* NULL during repair, which looks at no other prefix */
	struct sources *sources;
	struct machine *machine; /* may be NULL */
	struct spec spec;
	struct version cuda; /* the minor version */
	char *environment, *name;
	struct components packages;
};

/* Adds the packages that have files to link, each with the hash that a lock would record for it. */
must_check int environment_plan_describe(const struct environment_target *toolkit, struct components *linked,
					 struct error *err);
/* Adds to `linked` the compiler and whatever else the environment lacks. `old` is the existing prefix, or
 * empty. */
must_check int environment_plan_receipt(const struct environment_target *toolkit, const struct prefix *old,
					const struct components *linked, struct receipt *receipt,
					struct error *err);
