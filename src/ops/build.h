/* From a plan to a prefix on disk: fetch, lay out, mend, assemble. */
#pragma once

#include "ops/fetch.h"
#include "ops/host_compiler.h"

struct build {
	const struct workspace *workspace;
	struct sources *sources;
	const char *folder;
	struct compiler_choice compiler;
	bool stands_alone;
	bool thorough; /* hash every file of an existing prefix */

	bool changed;         /* out: anything was written */
	struct strv restored; /* out: the hashes of files that were damaged */
};

/* Makes or changes the prefix so that it is what `receipt` says, and completes the receipt. Does nothing if
 * it is so already. */
must_check int build_prefix(struct build *build, struct receipt *receipt, struct error *err);
void build_clear(struct build *build);
