/*
 * What the commands that install have in common: reading an order from the options, and checking the result.
 */
#pragma once

#include "cmd/options.h"
#include "ops/auto_choice.h"
#include "ops/install.h"
#include "select/selection.h"
#include "ui/json.h"

/* Do not move or copy this struct once it is initialized. */
struct installer {
	const struct call *call;
	struct context context;
	struct installation installation;
	struct selection selection; /* owns the order's lock */
	struct order order;
	bool prefers_environment;
};

must_check int installer_init(struct installer *installer, const struct call *call, struct error *err);
/* Puts the Python environment's wheels before all other sources, unless --source was given. */
void installer_prefer_environment(struct installer *installer);
/* Fills the order from the options and a spec, "auto", or NULL for the selected version. */
must_check int installer_read_order(struct installer *installer, const char *word, struct error *err);
/*
 * Fills the order from an automatic choice. Prints the reasons for it, and falls back to a version that the
 * sources have.
 */
must_check int installer_read_choice(struct installer *installer, struct auto_choice *automatic,
				     struct error *err);
/* Carries out the order. */
must_check int installer_install(struct installer *installer, struct error *err);
/*
 * Shows the licences, verifies the prefix, and adds it to `json` if that is not NULL. Fails with ERROR_CHECK.
 */
must_check int installer_check(const struct call *call, const struct installation *installation, json_t *json,
			       struct error *err);
void installer_clear(struct installer *installer);
