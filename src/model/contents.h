/* Which components a request means, how two requests merge, and whether a plan meets a request. */
#pragma once

#include "model/catalog.h"
#include "model/plan.h"

/* Adds the components that the request wants from that release. They have only names and options. */
void contents_expand(const struct table *catalog, const struct request *request, struct version cuda,
		     struct components *wanted);
/* Adds to `into` what `newer` asks for. Where they contradict each other, `newer` decides. */
void contents_merge(const struct table *catalog, struct request *into, const struct request *newer);
/* A request for everything in the plan: the request that it records, plus its archives. */
void contents_request_of(const struct plan *plan, struct request *request);
/* Adds the contents of `other`, which must not have a different build of anything in `plan`. */
void contents_unite(const struct table *catalog, struct plan *plan, const struct plan *other);

/* Whether the plan has the component with the options of `wish`, by itself or inside a one-piece toolkit. */
bool contents_hold(const struct table *catalog, const struct plan *plan, const struct component *wish);
/* NULL if the plan meets the request, or else the first shortcoming, such as "has no npp". */
char *contents_unmet(const struct table *catalog, const struct plan *plan, const struct request *request);
bool contents_meet(const struct table *catalog, const struct plan *plan, const struct request *request);
/* "cuDNN, npp": what `old` has and `plan` lacks. "" for nothing. */
char *contents_lost(const struct table *catalog, const struct plan *old, const struct plan *plan);
