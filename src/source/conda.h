/* conda-forge as a source. It has CUDA minors, not releases, and splits each component into several packages.
 */
#pragma once

#include "source/source.h"

must_check int conda_releases(struct source *source, const char *product, const struct platform *platform,
			      struct strv *releases, struct error *err);
must_check int conda_offer(struct source *source, const struct query *query, struct components *offered,
			   struct error *err);
void conda_free(struct conda *conda);
