/*
 * Writing a layout to disk, so that a crash at any point leaves the old prefix or the new.
 *
 * A new prefix is made beside its destination, synced and renamed. One that exists changes in
 * place, with its receipt as the commit point: files are added before it and removed after. The
 * paths that change are first noted in the journal (journal.h).
 *
 * These functions delete and overwrite whatever is in their way. Callers save it first (lost_found.h).
 */
#pragma once

#include "store/layout.h"

/*
 * Only large libraries and programs are hard links into the store. Other files are copied, because an edit
 * through a hard link changes every prefix, and headers and scripts are what people edit.
 */
bool assemble_may_hard_link(const struct listed *file);
/* `receipt->files` is the layout's listing. */
must_check int assemble_new(const char *folder, const struct layout *layout, const struct receipt *receipt,
			    struct error *err);
/* `old` lists what is there; the sorted `damaged` are written again even if they are unchanged. */
must_check int assemble_change(const char *folder, const struct layout *layout, const struct receipt *receipt,
			       const struct listing *old, const struct strv *damaged, struct error *err);

/* Takes a prefix out of use with one rename. Needs no free space. */
must_check int assemble_withdraw(const char *folder, struct error *err);
/* Deletes `folder` if it has been withdrawn, and sets `removed`. Its name is free even if that fails. */
must_check int assemble_finish_removal(const char *folder, bool *removed, struct error *err);
