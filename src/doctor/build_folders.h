/* The build folders of the project in the working directory that would not build with its toolkit. */
#pragma once

#include "model/finding.h"
#include "select/prefix.h"

struct builds_toolkit {
	const char *spec; /* what selects it; NULL for the system's */
	const char *path; /* NULL if it is not installed */
	struct version cuda;
};

/* Finds those that are configured with another toolkit, or that took a library from one. */
void builds_check(const struct builds_toolkit *toolkit, struct findings *findings);
