/* Repairing prefixes: their files, from the store or the source, and their choice of host compiler. */
#pragma once

#include "ops/fetch.h"
#include "select/prefix.h"

struct repair {
	const struct workspace *workspace;
	const char *source_list; /* may be NULL: each prefix's own source */
	bool offline;
	struct strv names;    /* to repair; prefixes that share a damaged file are added */
	struct strv repaired; /* out: those that needed it */
};

/* Added and changed files are moved to lost+found. */
must_check int repair_prefixes(struct repair *repair, struct error *err);
void repair_clear(struct repair *repair);
