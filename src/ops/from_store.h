/* Making a stand-alone tree from what the data directories hold already. They are only read. */
#pragma once

#include "ops/context.h"
#include "resolve/place.h"

/* Offline, no source may be able to list its archives. Sets `held` to those of the installed match, if any.
 */
must_check int from_store_plan(const struct context *context, const struct order *order, struct plan *held,
			       struct error *err);
/*
 * Copies the plan's stored archives into the tree's own `store`, and checks their hashes. They are never hard
 * links, so that an edit in the tree reaches no prefix. What cannot be copied is left for the download.
 */
must_check int from_store_copy(const struct roots *roots, const struct plan *plan, const char *store,
			       struct error *err);
