/* What install, add and run share: from a word to an order, and from that to a prefix that has been checked.
 */
#pragma once

#include "cmd/options.h"
#include "ops/install.h"
#include "select/selection.h"
#include "ui/json.h"

struct installer {
	const struct call *call;
	struct context context;
	struct installation installation;
	struct selection selection; /* owns the order's lock */
	struct order order;
	bool prefers_environment;
	/* "auto" then says nothing if it comes to an installed prefix, and leaves that in `installation`. */
	bool is_quiet_if_installed;
};

/* The installer must not move afterwards. */
must_check int installer_init(struct installer *installer, const struct call *call, struct error *err);
/* Lets the Python environment's wheels serve before any source, unless --source has named the sources. */
void installer_prefer_environment(struct installer *installer);
/* Fills the order from the options and a spec, "auto", or NULL for the selected version. */
must_check int installer_read_order(struct installer *installer, const char *word, struct error *err);
/* Carries the order out, and adds the prefix to `json` if there is one. ERROR_CHECK keeps the prefix. */
must_check int installer_run(struct installer *installer, json_t *json, struct error *err);
void installer_clear(struct installer *installer);
