/*
 * Chooses the toolkit for the project in the working directory, for `suggest`, `install auto`, `local auto`
 * and `run`. It starts from the ranking of choose.h, then considers what is installed, and then what the
 * sources have.
 */
#pragma once

#include "choose/choose.h"
#include "model/finding.h"
#include "ops/context.h"
#include "resolve/place.h"
#include "select/project_record.h"

struct auto_choice {
	/* Set by the caller. */
	bool follows_lock;      /* the project's lock file outranks its Python environment */
	bool ignores_installed; /* also ignores an earlier fallback */
	bool is_one_off;    /* the choice is for another Python than the project's, so it is not recorded */
	bool builds_anyway; /* if this machine cannot run the project, choose for the project alone */

	struct project project;
	struct choice choice;
	struct project_record record;
};

/*
 * Does not contact any source. If the sources lacked the best toolkit last time, the fallback recorded then
 * comes first.
 */
must_check int auto_choose(struct context *context, struct auto_choice *automatic, struct error *err);
/*
 * Moves to the front the best candidate that is installed or that a source has with the order's profile, and
 * records a fallback. Fails with ERROR_MISSING or ERROR_UNREACHABLE if there is none.
 */
must_check int auto_find_available(struct context *context, struct auto_choice *automatic,
				   const struct order *order, struct error *err);
/* Records the prefix that the project now selects. NULL lets the global version apply again. */
void auto_record(const struct context *context, struct auto_choice *automatic, const struct prefix *prefix);
void auto_choice_clear(struct auto_choice *automatic);

/* Warns if the project's frameworks cannot run on this machine, or conflict with the selected CUDA. */
must_check int auto_check_frameworks(struct context *context, const struct project *project,
				     struct version cuda, struct findings *findings, struct error *err);
