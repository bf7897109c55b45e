/* .cuda-version.lock: the request beside a pin and, for each platform, the exact archives that it stands for.
 */
#pragma once

#include "model/plan.h"

#define LOCKFILE_SUFFIX ".lock"
/* Where a new lock waits while its pin changes. It stands in for a lock that does not fit the pin. */
#define LOCKFILE_NEXT_SUFFIX LOCKFILE_SUFFIX ".next"
/* Stands before the name of a user's file, which each colleague has in a place of their own. */
#define LOCKFILE_FILE "file:"

/* One plan a platform; all have the same versions and request. Empty: there is no lock. */
struct lockfile {
	VEC(struct plan);
};

/* Refuses one that contradicts itself. ERROR_TOO_NEW for a later format. */
must_check int lockfile_parse(const char *text, struct lockfile *lock, struct error *err);
/* Reads the lock beside the pin at `pin_path`, if there is one. */
must_check int lockfile_read(const char *pin_path, const struct spec *pin, struct lockfile *lock,
			     struct error *err);
char *lockfile_format(struct lockfile *lock);
must_check int lockfile_write(const char *pin_path, struct lockfile *lock, struct error *err);
bool lockfile_fits(const struct lockfile *lock, const struct spec *pin);
const struct plan *lockfile_plan(const struct lockfile *lock, const char *platform);
/* Whether a prefix with this plan holds all that the lock has for its platform. */
bool lockfile_satisfied(const struct lockfile *lock, const struct plan *installed);
void lockfile_clear(struct lockfile *lock);
