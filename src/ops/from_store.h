/*
 * Builds a stand-alone tree from archives that are already in the data directories, which are not modified.
 */
#pragma once

#include "ops/context.h"
#include "resolve/place.h"

/*
 * When offline, it may be that no source can list its archives. Sets `held` to the archives of the matching
 * installed prefix, if there is one.
 */
must_check int from_store_plan(const struct context *context, const struct order *order, struct plan *held,
			       struct error *err);
/*
 * Copies the plan's stored archives into the tree's own `store`, and checks their hashes. They are never hard
 * links, so that an edit in the tree cannot affect any prefix. What cannot be copied is left for the
 * download.
 */
must_check int from_store_copy(const struct roots *roots, const struct plan *plan, const char *store,
			       struct error *err);
