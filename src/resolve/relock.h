/* A pin's new lock, which differs from the old only where the pin or an option says so. */
#pragma once

#include "model/lockfile.h"
#include "resolve/resolve.h"

struct relock {
	const struct request *asked; /* with the pin as its spec */
	const struct lockfile *old;
	const struct plan
		*installed; /* what the pin selects now, so that a first lock keeps it; may be NULL */
	const struct strv *platforms; /* besides the old lock's */
	struct sources *sources;
	struct machine *machine; /* as for resolve */
	bool upgrade;
	bool takes_files; /* the user's files in `installed` replace the builds that the sources have */
};

/* Also adds a description of each change to `notes`. */
must_check int relock(const struct relock *task, struct lockfile *lock, struct strv *notes,
		      struct error *err);
