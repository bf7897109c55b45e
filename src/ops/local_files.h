/*
 * Local runfiles and library archives. They can be identified reliably only after they are unpacked into the
 * store. Without a workspace, as in a dry run, they are identified by their file names.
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
