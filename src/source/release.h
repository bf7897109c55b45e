/* Finding the newest release at a source that serves, or saying which ones would. */
#pragma once

#include "source/source.h"

/*
 * Adds the offer of the newest release that starts with `asked`, and sets `query->release`. For the
 * toolkit `query->platform` may be NULL, and becomes this machine's. ERROR_MISSING if none serves.
 */
must_check int release_find(struct source *source, struct version asked, struct query *query,
			    struct components *offered, struct error *err);
/* Takes from a source's CUDA releases those that are not made for this platform. */
must_check int release_drop_lacking(struct source *source, const struct platform *platform,
				    struct strv *releases, struct error *err);
