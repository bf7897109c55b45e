/*
 * The system link, /usr/local/cuda. It changes by one rename, so it is never missing. What it was
 * before cudaenv first changed it is noted in a file beside it. No root is opened, so sudo is safe.
 */
#pragma once

#include "base/error.h"
#include "base/report.h"

/* `target` is absolute. Without the right to write the link, the hint is the sudo command that works. */
must_check int system_link_switch(const char *link, const char *target, struct reporter *reporter,
				  struct error *err);
must_check int system_link_restore(const char *link, struct reporter *reporter, struct error *err);
