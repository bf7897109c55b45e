/* The choice that `run` makes, for other commands. */
#pragma once

#include "select/prefix.h"
#include "ui/command.h"

/* Finds or installs the prefix that `run` would use for a spec, "auto" or NULL. It is empty for system. */
must_check int run_obtain(const struct call *call, const char *word, struct prefix *prefix,
			  struct error *err);
