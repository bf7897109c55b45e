/*
 * Decides whether a prefix can be used together with NVIDIA's wheels. LD_LIBRARY_PATH takes precedence over
 * the RUNPATH by which the wheels' libraries find one another, so the prefix may be on it only if a framework
 * would still load the library versions that it was installed with.
 */
#pragma once

#include "select/prefix.h"

struct wheel_conflicts {
	char *obstacle;      /* why the prefix's libraries must stay off LD_LIBRARY_PATH, or NULL */
	struct strv folders; /* wheel folders that must then come before the prefix */
};

void wheel_conflicts_find(const struct prefix *prefix, struct wheel_conflicts *wheel_conflicts);
void wheel_conflicts_clear(struct wheel_conflicts *wheel_conflicts);
