/*
 * The system link, /usr/local/cuda. It changes by one rename, so it is never missing. Its original target is
 * saved in a file beside it. No data directory is opened, so this is safe under sudo.
 */
#pragma once

#include "base/error.h"
#include "base/report.h"

/* `target` is absolute. If the user may not write the link, the error's hint is the sudo command to run. */
must_check int system_link_switch(const char *link, const char *target, struct reporter *reporter,
				  struct error *err);
must_check int system_link_restore(const char *link, struct reporter *reporter, struct error *err);
