/* Changing the lock beside the nearest pin. */
#pragma once

#include "ops/context.h"
#include "resolve/place.h"
#include "resolve/relock.h"
#include "select/selection.h"

struct locking {
	struct context *context;
	bool fits_machine; /* choose new libraries that run here; otherwise only warn if they do not */
	bool allows_name;  /* the pin may hold a prefix's name, because the caller is about to replace it */
	struct selection pinned; /* with the old lock, which need not fit the pin */
	struct lockfile lock;
	bool migrates_pin; /* the pin holds an old name, and `pinned` has the versions to write instead */
	char *text;        /* of the pin and the lock when they were read */
	int guard;         /* the file lock that excludes other writers of pins; 0 if it is not held */
};

/*
 * Waits for any other command that is changing a pin, and then reads the pin and its lock. With
 * `discards_broken`, a lock that cannot be read is treated as missing.
 */
must_check int locking_open(struct locking *locking, bool discards_broken, struct error *err);
/*
 * Works out the new lock for the order's spec. `installed` is the prefix that the spec should resolve to;
 * NULL looks it up.
 */
must_check int locking_plan(struct locking *locking, const struct order *order, const struct strv *platforms,
			    const struct prefix *installed, struct error *err);
/* A lock that says the same as the old one is left as it is, in its own format. */
must_check int locking_write(struct locking *locking, struct error *err);
/* Writes the pin, and the lock if there is one, so that after a crash both read as old or both as new. */
must_check int locking_write_with_pin(struct locking *locking, const struct spec *pin, struct error *err);
void locking_clear(struct locking *locking);
