/*
 * A prefix beside NVIDIA's wheels. LD_LIBRARY_PATH outranks the RUNPATH by which the wheels' libraries find
 * one another, so the prefix may be on it only where a framework still gets the versions that it came with.
 */
#pragma once

#include "select/prefix.h"

struct wheel_conflicts {
	char *obstacle; /* why the prefix's libraries must stay off LD_LIBRARY_PATH; NULL if they may be on it
			 */
	struct strv folders; /* of wheels that must then stand before the prefix */
};

void wheel_conflicts_find(const struct prefix *prefix, struct wheel_conflicts *wheel_conflicts);
void wheel_conflicts_clear(struct wheel_conflicts *wheel_conflicts);
