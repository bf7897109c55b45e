/*
 * DATA/used/: notes that a prefix was selected, and for which project. They let the shims, the hook and
 * `exec` record a use with libc alone and without the lock. Writers move them into the inventory.
 *
 * A note holds the prefix's key and the project's folder, one on each line. Its modification time is the time
 * of use, to within an hour.
 */
#pragma once

#include "select/selection.h"

struct use {
	char *prefix;  /* its use_key */
	char *project; /* "" if no project selected it */
	int64_t time;  /* in seconds */
};

struct uses {
	VEC(struct use);
};

/* The name of a prefix in `root`, which survives a move of the data directory. For others, the folder. */
const char *use_key(const char *root, const struct prefix *prefix);

/*
 * Notes that the selected prefix is being used now. Costs one stat if that was noted in the last hour. Never
 * fails, and creates no data directory: a user without one has nothing to prune.
 */
void use_note_write(const struct roots *roots, const struct selection *selection);
void use_notes_read(const char *root, struct uses *uses);
void use_note_remove(const char *root, const struct use *use);
void uses_clear(struct uses *uses);
