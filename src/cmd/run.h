/* The choice that `run` makes, for other commands. */
#pragma once

#include "choose/machine.h"
#include "select/prefix.h"
#include "ui/command.h"

/*
 * Finds or installs the prefix that `run` would use for a spec, "auto" or NULL. The prefix is empty for the
 * version `system`. `machine`, which may be NULL, receives the result of probing the driver, so that the
 * caller need not probe it again.
 */
must_check int run_obtain(const struct call *call, const char *word, struct prefix *prefix,
			  struct machine *machine, struct error *err);
