/*
 * When each prefix was last selected, and for which projects. The inventory holds this, except for the notes
 * (select/use_note.h) that no writer has moved into it yet.
 */
#pragma once

#include "select/use_note.h"
#include "store/database.h"

struct history {
	struct uses uses;
	/*
	 * When recording began, in seconds. After a migration or a rebuild, nothing is known of earlier use.
	 */
	int64_t since;
};

/* Writes nothing. An inventory that cannot be read counts as one that was rebuilt just now. */
void history_read(struct history *history, const char *root);
/* In seconds; 0 if no use is recorded. */
int64_t history_last_use(const struct history *history, const char *root, const struct prefix *prefix);
/* Whole periods of 24 hours since a time in seconds. */
int64_t history_days_since(int64_t then);
/* "today", "yesterday" or "3 days ago". */
struct short_text history_age(int64_t then);
void history_clear(struct history *history);

/* Moves the notes into the inventory, and forgets prefixes that are gone. The caller holds the lock. */
must_check int history_take_notes(struct database *database, const char *root, struct error *err);
