/* The build folders of the project in the working directory that would not build with its toolkit. */
#pragma once

#include "model/finding.h"
#include "select/prefix.h"

#include "select/prefix.h"
#include <time.h>

struct builds_toolkit {
	const char *spec; /* what selects it; NULL for the system's */
	const char *path; /* NULL if it is not installed */
	struct version cuda;
};

/* Finds those that are configured with another toolkit, or that took a library from one. */
void builds_check(const struct builds_toolkit *toolkit, struct findings *findings);
/*
 * Fails if `command`, which started at `since`, used such a folder. When everything in it is up to date, no
 * compiler runs that the guard could stop, and the command seems to have passed with `prefix`.
 */
must_check int builds_check_used(const struct prefix *prefix, char *const *command, time_t since,
				 struct error *err);
