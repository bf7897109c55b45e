/* Tells the user which specs select a different prefix after an install. */
#pragma once

#include "model/contents.h"
#include "select/prefix.h"

struct meaning {
	struct spec spec;
	struct prefix before, after;
};

struct selection_changes {
	VEC(struct meaning);
};

/* Before the install: records the prefix that each spec selects, for the specs that this plan would match. */
void selection_changes_record(struct selection_changes *selection_changes, const struct roots *roots,
			      const struct plan *plan);
/*
 * After the install: adds a note for each group of specs that now select another prefix, with what that
 * prefix lacks.
 */
void selection_changes_describe(struct selection_changes *selection_changes, const struct roots *roots,
				const struct table *catalog, struct strv *notes);
void selection_changes_clear(struct selection_changes *selection_changes);
