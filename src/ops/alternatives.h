/*
 * Changes the system link through update-alternatives when that manages it. A link changed directly would be
 * overwritten by the next package install.
 */
#pragma once

#include "base/error.h"

struct alternatives {
	char *group; /* NULL if it does not own the link */
	char *value;
	char *display; /* what --display printed */
	bool automatic;
};

must_check int alternatives_inspect(const char *link, struct alternatives *found, struct error *err);
bool alternatives_knows(const struct alternatives *found, const char *target);
/* Registers `target` with the lowest priority if need be, and chooses it. */
must_check int alternatives_set(const struct alternatives *found, const char *link, const char *target,
				struct error *err);
must_check int alternatives_auto(const struct alternatives *found, struct error *err);
must_check int alternatives_remove(const struct alternatives *found, const char *target, struct error *err);
void alternatives_clear(struct alternatives *found);
