/* Removing prefixes. Their files stay in the store until gc, and an adopted toolkit's are never touched. */
#pragma once

#include "model/spec.h"
#include "ops/workspace.h"

struct uninstall {
	const struct roots *roots;
	struct reporter *reporter;
	const struct strv *specs; /* none: every prefix of the user's own root */
	bool force;               /* also what is global, the system link's, or linked to by another prefix */
	struct strv names;        /* out */
	struct strv finished;     /* by the sweep, of an earlier run */
};

/* Reads only. Each spec must mean exactly one prefix, and each of those must be free to go. */
must_check int uninstall_preview(struct uninstall *uninstall, struct error *err);
/* Chooses, and removes them. */
must_check int uninstall_prefixes(struct uninstall *uninstall, const struct workspace *workspace,
				  struct error *err);
void uninstall_clear(struct uninstall *uninstall);
