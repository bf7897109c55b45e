/*
 * Turns a plan into a prefix on disk: fetches the archives, lays out their files, applies fix-ups and
 * assembles the result.
 */
#pragma once

#include "ops/fetch.h"
#include "ops/host_compiler.h"
#include "select/prefix.h"

struct build {
	const struct workspace *workspace;
	struct sources *sources;
	const char *folder;
	struct compiler_choice compiler;
	bool stands_alone;
	bool thorough; /* hash every file of an existing prefix, and move added files to lost+found */

	bool changed;         /* out: anything was written */
	struct strv restored; /* out: the hashes of files that were damaged */
};

/*
 * Creates or updates the prefix to match `receipt`, and completes the receipt. Does nothing if the prefix
 * already matches.
 */
must_check int build_prefix(struct build *build, struct receipt *receipt, struct error *err);
/* For --dry-run: names the files that changing `prefix` to `receipt` would save in lost+found. */
must_check int build_preview(const struct prefix *prefix, const struct receipt *receipt,
			     struct reporter *reporter, struct error *err);
void build_clear(struct build *build);
