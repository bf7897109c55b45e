/*
 * DATA/used/: notes that a prefix was selected, and for which project. They let the shims, the hook and
 * `exec` record a use with libc alone and without the lock. Writers move them into the inventory.
 *
 * A note holds the prefix's folder and the project's, one on each line. Its modification time is the time of
 * use, to within an hour.
 */
#pragma once

#include "select/selection.h"

#define USE_NOTE_FOLDER "used"

/*
 * Notes that the selected prefix is being used now. Costs one stat if that was noted in the last hour. Never
 * fails, and creates no data directory: a user without one has nothing to prune.
 */
void use_note_write(const struct roots *roots, const struct selection *selection);
