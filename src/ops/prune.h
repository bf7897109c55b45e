/* Choosing what `uninstall --unused` removes. */
#pragma once

#include "ops/in_use.h"

/* Returns why the data directory may have other users, whose projects it has no record of; or NULL. */
const char *prune_why_shared(const struct roots *roots);
/*
 * Adds the user's own prefixes that nothing uses, and that were neither installed nor selected in the last
 * `days`. Reports why each of the others stays. Writes nothing, and refuses a shared install.
 */
must_check int prune_choose(const struct in_use *in_use, const struct prefixes *all, int64_t days,
			    struct reporter *reporter, struct strv *names, struct error *err);
