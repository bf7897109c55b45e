/* What the steps of one resolve share. For src/resolve alone. */
#pragma once

#include "resolve/resolve.h"

struct solver {
	const struct problem *problem;
	const struct table *catalog;
	const struct plan *held;         /* never NULL */
	const struct platform *platform; /* NULL until the release is known */
	struct plan *plan;
	struct strv *notes;
};

/* Adds the components that the request wants from that release, and the dependencies of the new ones. */
void solver_wishes(const struct solver *solver, struct version cuda, struct components *wanted);
/*
 * Adds the installed archives of `wish` to the plan, with the options of both. Returns 1 if nothing more is
 * needed.
 */
must_check int solver_keep(const struct solver *solver, const struct component *wish, struct error *err);
/* Asks a source for the wanted components that its kind can provide. */
must_check int solver_ask(struct source *source, const struct query *query, struct components *offered,
			  struct error *err);
/* Adds the offered archives that the plan lacks. */
void solver_take(const struct solver *solver, const struct components *offered);

must_check int solve_toolkit(struct solver *solver, struct error *err);
must_check int solve_compat(struct solver *solver, struct error *err);
must_check int solve_library(const struct solver *solver, const struct component *wish, struct error *err);
