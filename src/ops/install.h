/* Installing into the user's root, or into a stand-alone tree. */
#pragma once

#include "ops/decide.h"

struct installation {
	const struct roots *roots;
	struct sources *sources;
	struct reporter *reporter;
	int jobs;
	struct machine machine;

	struct prefix prefix; /* out */
	bool changed;         /* out: it was not all there already */
};

must_check int install_into_root(struct installation *installation, const struct order *order,
				 struct error *err);
/* `folder` must be missing or empty. The tree owes nothing to cudaenv or its root afterwards. */
must_check int install_stand_alone(struct installation *installation, const struct order *order,
				   const char *folder, struct error *err);
/* Warns of what this machine cannot run. It never refuses: build machines have no GPU. */
must_check int install_warn_of_misfit(struct machine *machine, const struct plan *plan,
				      struct reporter *reporter, struct error *err);
void installation_clear(struct installation *installation);
