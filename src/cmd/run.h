/* The choice that `run` makes, for other commands. */
#pragma once

#include "choose/machine.h"
#include "select/prefix.h"
#include "ui/command.h"

/*
 * Finds or installs the prefix that `run` would use for a spec, "auto" or NULL. It is empty for system.
 * `machine`, which may be NULL, gets what was learned of the driver, so that it is not probed again.
 */
must_check int run_obtain(const struct call *call, const char *word, struct prefix *prefix,
			  struct machine *machine, struct error *err);
