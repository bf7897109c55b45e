/* Installs into the user's data directory, or into a stand-alone tree. */
#pragma once

#include "ops/decide.h"

/* The result of an install. */
struct installation {
	struct prefix prefix;
	bool changed; /* false if everything was there already */
	bool is_new;  /* the prefix did not exist before */
};

must_check int install_into_root(struct context *context, const struct order *order,
				 struct installation *installation, struct error *err);
/* `folder` must be missing or empty. The finished tree does not depend on cudaenv or its data directory. */
must_check int install_stand_alone(struct context *context, const struct order *order, const char *folder,
				   struct installation *installation, struct error *err);
/*
 * Warns about anything that this machine cannot run. It never refuses, because build machines often have no
 * GPU.
 */
must_check int install_warn_of_misfit(struct context *context, const struct plan *plan, struct error *err);
void installation_clear(struct installation *installation);
