/* The index and manifests of a source in NVIDIA's layout. The index is always asked for; manifests are
 * cached. */
#pragma once

#include "source/source.h"

must_check int redist_releases(struct source *source, const char *product, struct strv *releases,
			       struct error *err);
must_check int redist_offer(struct source *source, const struct query *query, struct components *offered,
			    struct error *err);
/* The text at a location, from the cache if that will do. ERROR_MISSING if the source has none. */
must_check int redist_document(struct source *source, const char *location, bool prefer_cache,
			       struct strbuf *text, struct error *err);
