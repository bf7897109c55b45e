/*
 * DATA/store: unpacked archives, by SHA-256 and part. An entry is a folder with `files/` in the component
 * layout and an `index`. It is created by a single rename, once it is complete and synced, and never changes.
 */
#pragma once

#include "unpack/unpack.h"

struct store_entry {
	char *files; /* the folder */
	struct listing listing;
	struct strv labels;
};

/* The entry's name, such as "SHA256-base". A .deb gives different files for each CUDA major. */
char *store_entry_name(const struct component *component, int cuda_major, bool is_static);
must_check int store_open(const char *store, const char *name, struct store_entry *entry, struct error *err);
void store_entry_clear(struct store_entry *entry);

/*
 * Whether the entry exists and is unchanged since it was unpacked. This detects edits made through a hard
 * link. Unless `thorough` is set, only files that are newer than the index are hashed.
 */
bool store_is_intact(const char *store, const char *name, bool thorough);
must_check int store_discard(const char *store, const char *name, struct error *err);

/* Writes the index of an entry that is being staged. */
must_check int store_seal(const char *staging, const struct listing *files, const struct strv *labels,
			  struct error *err);
