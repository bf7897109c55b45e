/* What each source has for one toolkit: every component, and the newest of each library. */
#pragma once

#include "source/source.h"

struct source_offer {
	const struct source *source;
	struct components archives;
};

struct available {
	VEC(struct source_offer);
};

/* A source that fails is reported and skipped. `platform` may be NULL, for this machine's. */
must_check int available_components(struct sources *sources, struct version cuda,
				    const struct platform *platform, struct available *available,
				    struct error *err);
void available_clear(struct available *available);
