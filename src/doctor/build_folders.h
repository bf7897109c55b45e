/* Finds build folders in the current project that would not build with the project's toolkit. */
#pragma once

#include "model/finding.h"
#include "select/prefix.h"

#include <time.h>

struct builds_toolkit {
	const char *spec; /* what selects it; NULL for the system's */
	const char *path; /* NULL if it is not installed */
	struct version cuda;
};

/* Finds the folders that are configured with another toolkit, or that use a library from one. */
void builds_check(const struct builds_toolkit *toolkit, struct findings *findings);
/*
 * Fails if `command`, which started at `since`, used such a folder. The guard cannot catch this case: if the
 * folder is up to date, no compiler runs, and the command only appears to have succeeded with `prefix`.
 */
must_check int builds_check_used(const struct prefix *prefix, char *const *command, time_t since,
				 struct error *err);
