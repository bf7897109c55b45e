/*
 * Runfiles and libraries that the user has. What they are shows only once they are unpacked into the store;
 * without a workspace, as in a dry run, their names have to tell.
 */
#pragma once

#include "ops/fetch.h"
#include "resolve/place.h"

/* Starts an empty plan from the order's runfile, with the parts that `request` wants. */
must_check int local_runfile(const struct workspace *workspace, struct sources *sources,
			     const struct order *order, const struct request *request, struct plan *plan,
			     struct error *err);
/* Fills `files` with the order's libraries, after checking that they are for the toolkit's CUDA and
 * processor. */
must_check int local_libraries(const struct workspace *workspace, struct sources *sources,
			       const struct order *order, const struct plan *toolkit, struct plan *files,
			       struct error *err);
