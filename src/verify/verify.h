/*
 * The checks of a prefix: files, compile, run, ptx, cublas and cudnn. A check that cannot be tried is
 * skipped, with the reason.
 */
#pragma once

#include "host/driver.h"
#include "store/inventory.h"

/* `driver` has been initialised. `hash_files` also hashes every file. A check that fails is a result, not an
 * error. */
must_check int verify_prefix(const struct roots *roots, const struct prefix *prefix,
			     const struct driver *driver, bool hash_files, struct verdict *verdict,
			     struct error *err);
/* Whether the prefix was last checked on this host, has not changed since, and failed no check. */
bool verify_has_passed(const struct prefix *prefix);
bool verdict_has_failure(const struct verdict *verdict);
