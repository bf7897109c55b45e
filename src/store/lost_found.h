/*
 * DATA/lost+found/NAME: cudaenv deletes or overwrites only files that it wrote and that nobody has changed. A
 * command first saves any other file here, and reports it. The original stays until the command deletes or
 * replaces it, so a crash in between loses nothing.
 */
#pragma once

#include "base/error.h"
#include "base/report.h"
#include "base/strv.h"

struct lost_found {
	const char *root; /* the data directory */
	struct reporter *reporter;
	bool dry_run; /* only name the files */
};

/* Saves the `paths` below `folder` as lost+found/`name`/PATH. Never replaces what was saved earlier. */
must_check int lost_found_save(const struct lost_found *lost_found, const char *name, const char *folder,
			       const struct strv *paths, struct error *err);
/* Before a prefix changes in place: saves the `changed` files, and saves and deletes the `added` ones. */
must_check int lost_found_make_way(const struct lost_found *lost_found, const char *folder,
				   const struct strv *added, const struct strv *changed, struct error *err);
/* Saves every added or changed file of a prefix that is about to be removed. */
must_check int lost_found_save_prefix(const struct lost_found *lost_found, const char *folder,
				      struct error *err);
/*
 * The same for a store entry. A file that has another hard link is not lost with the entry, and is skipped.
 */
must_check int lost_found_save_entry(const struct lost_found *lost_found, const char *name,
				     struct error *err);
/* The same for a tree that has no list of files: saves those modified after the file `mark` in it. */
must_check int lost_found_save_newer(const struct lost_found *lost_found, const char *folder,
				     const char *mark, struct error *err);
