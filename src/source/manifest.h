/* NVIDIA's redistrib_*.json, in all its generations. It is untrusted. */
#pragma once

#include "source/source.h"

/* Adds the wanted components that the manifest has for the query's platform and toolkit. */
must_check int manifest_offer(const struct source *source, const struct strbuf *text,
			      const struct query *query, struct components *offered, struct error *err);
/* Returns 1 if the manifest has the component for the platform, and 0 if not. */
must_check int manifest_has_platform(const struct strbuf *text, const char *component,
				     const struct platform *platform, struct error *err);
