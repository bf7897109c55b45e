/* Kernel locks, which die with their process. A lock is held for as long as its descriptor is open. */
#pragma once

#include "base/error.h"
#include "base/report.h"

/*
 * Takes the lock. If it has to wait, it reports the holder once: each holder writes its `purpose` into the
 * file.
 */
must_check int lock_acquire(const char *path, const char *purpose, struct reporter *reporter, int *fd,
			    struct error *err);
/* One flock() operation on a lock file: the descriptor that holds it, or -1. */
int lock_try(const char *path, int operation);
