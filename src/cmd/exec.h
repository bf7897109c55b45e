/* What exec and run share. */
#pragma once

#include "ops/launch.h"
#include "ui/command.h"

#define OPTIONS_OF_LAUNCH                                                                                    \
	OPTION_GPU, {.name = "private-link", .help = "make /usr/local/cuda this toolkit for the command"},   \
	{                                                                                                    \
		.name = "no-private-link", .help = "leave /usr/local/cuda as it is"                          \
	}

/* Prepares to run the user's command with `prefix`, which is empty for the version `system`. */
must_check int exec_prepare(const struct call *call, const struct prefix *prefix, struct machine *machine,
			    struct launch *launch, struct error *err);
