/*
 * DATA/inventory.db: an index that can be rebuilt from the receipts, the results of the last checks, and the
 * history of use (history.h).
 */
#pragma once

#include "select/prefix.h"

struct check {
	const char *name, *status; /* "passed", "failed" or "skipped" */
	char *detail;
};

/* One run of verify. */
struct verdict {
	VEC(struct check);
	char *host, *driver, *gpu; /* the last two may be NULL */
};

void verdict_clear(struct verdict *verdict);

enum {
	RECORDED_NAME,
	RECORDED_STATUS,
	RECORDED_DETAIL,
	RECORDED_TIME,
	RECORDED_HOST,
	RECORDED_DRIVER,
	RECORDED_GPU,
	RECORDED_CELLS
};

/* Refuses an inventory from a newer cudaenv. Writes nothing. */
must_check int inventory_check_schema(const char *root, struct error *err);
/* Updates it from the receipts and the notes of use, and rebuilds it if it is damaged. `thorough` looks for
 * damage on every page. */
must_check int inventory_sync(const char *root, bool thorough, struct reporter *reporter, struct error *err);
/* Copies the addresses from a receipt that was rewritten to clean them, and keeps the prefix's checks. */
must_check int inventory_update_addresses(const char *root, const struct prefix *prefix, struct error *err);
must_check int inventory_record(const char *root, const char *name, const struct verdict *verdict,
				struct error *err);
/* Adds RECORDED_CELLS cells for each of a prefix's last checks. An inventory that cannot be read has none. */
void inventory_last_checks(const char *root, const char *name, struct strv *cells);
/* Adds the prefixes that hold a file with this hash. */
must_check int inventory_holders(const char *root, const char *sha256, struct strv *names, struct error *err);
