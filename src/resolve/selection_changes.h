/* What an install changes of what specs mean, which the user is told. */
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

/* Before the install: notes which prefix each spec means that could come to mean one with this plan. */
void selection_changes_record(struct selection_changes *selection_changes, const struct roots *roots,
			      const struct plan *plan);
/* After it: adds a sentence for each prefix that has lost specs to another, with what that one lacks. */
void selection_changes_describe(struct selection_changes *selection_changes, const struct roots *roots,
				const struct table *catalog, struct strv *notes);
void selection_changes_clear(struct selection_changes *selection_changes);
