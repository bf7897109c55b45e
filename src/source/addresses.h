/*
 * The full addresses of the sources that this user has installed from. A receipt names only a source's host,
 * and `repair` and `add` look the rest up here.
 *
 * They are kept in $XDG_STATE_HOME/cudaenv/sources, one a line and the newest first, which only its owner can
 * read. That is outside the data directory because data directories are shared, copied and cached by CI.
 */
#pragma once

#include "base/error.h"
#include "base/strv.h"

/* The path of `name` in the private folder; NULL if the user has no home folder. */
char *addresses_private_path(const char *name);
/* Replaces a file in that folder. */
must_check int addresses_write_private(const char *path, const char *text, struct error *err);

/* Adds the stored addresses whose displayed form is `shown`, the newest first. */
void addresses_find(const char *shown, struct strv *found);
/* Stores addresses, as they would be written in a list of sources. */
must_check int addresses_store(const struct strv *addresses, struct error *err);
