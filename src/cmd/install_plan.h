/* The parts of `install` that come before any change: what is asked for, and --dry-run. */
#pragma once

#include "cmd/options.h"
#include "select/selection.h"
#include "ui/json.h"

/* `word` may be NULL, for the selected version. The request may borrow `selection`'s lock. */
must_check int install_read_request(const struct call *call, const char *word, struct selection *selection,
				    struct install_request *request, struct error *err);
/* Prints what the install would download, or adds that to `json` if there is one. */
must_check int install_dry_run(const struct call *call, const struct install_request *request, json_t *json,
			       struct error *err);
