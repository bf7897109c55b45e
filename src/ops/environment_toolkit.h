/*
 * The toolkit that belongs to a Python environment.
 *
 * Its libraries and their headers are links to the environment's own packages, and its programs come from the
 * store. No file of the environment is copied, and no version spec matches the prefix, so no other project
 * uses it. Its path depends only on the environment and the CUDA minor, because JIT caches are keyed on it.
 */
#pragma once

#include "ops/context.h"
#include "select/prefix.h"

/*
 * Makes or updates the toolkit of the environment that python_find gives. Returns 1 with the prefix, or 0 if
 * the environment has no CUDA packages of that minor. If it is up to date, this takes no lock and asks no
 * source.
 * Libraries that `spec` names and the environment lacks come from the sources.
 */
must_check int environment_toolkit_obtain(struct context *context, const struct spec *spec,
					  struct prefix *prefix, struct error *err);
/*
 * For repair: brings the receipt of such a prefix up to date, in memory. Leaves other receipts as they are.
 */
must_check int environment_toolkit_refresh(struct sources *sources, struct prefix *prefix, struct error *err);
