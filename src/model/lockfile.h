/*
 * .cuda-version.lock: the request for a pin and, for each platform, the exact archives that it resolved to.
 */
#pragma once

#include "model/plan.h"

#define LOCKFILE_SUFFIX ".lock"
/*
 * A new lock is kept under this suffix while its pin changes. It is used if the main lock does not fit the
 * pin.
 */
#define LOCKFILE_NEXT_SUFFIX LOCKFILE_SUFFIX ".next"
/* The prefix for a local archive. The lock has only its name, because its path differs between colleagues. */
#define LOCKFILE_FILE "file:"

/* One plan for each platform, all with the same versions and request. Empty if there is no lock. */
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
