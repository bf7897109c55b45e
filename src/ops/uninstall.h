/* Removing prefixes. Their files stay in the store until gc. An adopted toolkit's files are never touched. */
#pragma once

#include "model/spec.h"
#include "ops/workspace.h"

struct uninstall {
	const struct roots *roots;
	struct reporter *reporter;
	const struct strv *specs; /* if empty, every prefix in the user's own data directory */
	bool force;               /* also remove prefixes that are in use */
	bool only_unused;         /* with no specs: see prune.h */
	int64_t days;
	struct strv names;    /* out */
	struct strv finished; /* prefixes whose interrupted removal has just been finished */
};

/* Writes nothing. Each spec must match exactly one prefix, and none of them may be in use. */
must_check int uninstall_preview(struct uninstall *uninstall, struct error *err);
/* Chooses prefixes as uninstall_preview does, and removes them. */
must_check int uninstall_prefixes(struct uninstall *uninstall, const struct workspace *workspace,
				  struct error *err);
void uninstall_clear(struct uninstall *uninstall);
