/* Where each file of a component, or of a borrowed toolkit, goes in a prefix. For layout.c. */
#pragma once

#include "store/layout.h"

must_check int placement_add_components(struct layout *layout, const char *store, const struct plan *plan,
					struct error *err);
/* Links to the files of `plan->base`, which stays untouched. */
must_check int placement_add_base(struct layout *layout, const struct plan *plan, struct error *err);
