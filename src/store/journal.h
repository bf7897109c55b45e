/*
 * PREFIX/.cudaenv/pending: the paths that a change in place is writing or removing. The next change finishes
 * an interrupted one from it. It also lists each version of those files, since the receipt has only the old
 * or the new, and cudaenv must tell its own files from a user's.
 */
#pragma once

#include "model/receipt.h"

#define JOURNAL_PATH RECEIPT_FOLDER "/pending"

struct journal {
	struct strv paths;       /* sorted */
	struct listing versions; /* in no order; a path may occur several times */
};

/* A prefix with no interrupted change has an empty journal. */
void journal_read(struct journal *journal, const char *folder);
/* Writes the journal, and adds what `old` and `new` list for its paths. */
must_check int journal_write(const struct journal *journal, const char *folder, const struct listing *old,
			     const struct listing *new, struct error *err);
void journal_clear(struct journal *journal);
