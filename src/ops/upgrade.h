/*
 * Moving the pin, or else the global version, to a newer toolkit with the same libraries and components.
 * upgrade_install installs it. The caller checks it, and calls upgrade_commit. Without that call, the upgrade
 * is rolled back.
 */
#pragma once

#include "ops/install.h"
#include "ops/lock.h"

struct upgrade {
	struct locking locking; /* set its context first */
	struct spec spec;       /* what the file will hold */
	struct prefix old;      /* empty if it was not installed */
	struct installation installation;
	bool is_committed;
};

/* `target` may be NULL, for the newest release that the current spec allows. */
must_check int upgrade_install(struct upgrade *upgrade, const struct spec *target, struct error *err);
/* Writes the pin and its lock, or the global version. */
must_check int upgrade_commit(struct upgrade *upgrade, struct error *err);
/* Removes a new prefix that was not committed, because a spec such as 12.4 would now select it. */
void upgrade_clear(struct upgrade *upgrade);
