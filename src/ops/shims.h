/*
 * DATA/shims has one link for each program of each prefix. They lead to a copy of cudaenv-shim in that
 * folder, which finds the data directory from its own path.
 */
#pragma once

#include "base/report.h"
#include "select/roots.h"

/* Makes the user's shims match the prefixes in all data directories. */
must_check int shims_refresh(const struct roots *roots, struct reporter *reporter, struct error *err);
/* Refreshes shims that an earlier cudaenv made. Never waits or fails: the next command tries again. */
void shims_follow_upgrade(struct reporter *reporter);
