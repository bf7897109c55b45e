/* `list --outdated`: the installed prefixes for which a source has a newer patch release or library. */
#pragma once

#include "ui/command.h"

must_check int list_outdated(const struct call *call, struct error *err);
