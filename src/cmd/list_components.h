/* list --components. */
#pragma once

#include "ui/command.h"

/*
 * Lists the components of the version on the command line, or of the selected one. It need not be installed.
 */
must_check int list_components(const struct call *call, struct error *err);
