#include "store/inventory.h"
#include "base/path.h"
#include "base/process.h"
#include "store/history.h"

#include <inttypes.h>
#include <sys/stat.h>

#define PREFIX_ID "(SELECT id FROM prefixes WHERE name = ?1)"

void verdict_clear(struct verdict *verdict)
{
	vec_each (check, verdict)
		free(check->detail);
	free(verdict->host);
	free(verdict->driver);
	free(verdict->gpu);
	free(take(*verdict).items);
}

int inventory_check_schema(const char *root, struct error *err)
{
	scoped(database) database = {0};

	/*
	 * Other trouble is left for the next writer to repair. Only the error for a newer schema has a hint.
	 */
	return database_open(&database, root, false, err) < 0 && *err->hint ? -1 : 0;
}

/* Changes whenever the receipt is written. */
static char *stamp_of(const struct prefix *prefix)
{
	auto_free char *path = path_join(prefix->folder, RECEIPT_PATH);
	struct stat info = {0};

	stat(path, &info);
	return xasprintf("%" PRId64 " %" PRId64 " %" PRId64 ".%ld %s", prefix->receipt.installed,
			 (int64_t)info.st_size, (int64_t)info.st_mtim.tv_sec, info.st_mtim.tv_nsec,
			 prefix->name);
}

static int insert_files(struct database *database, const struct prefix *prefix, struct error *err)
{
	scoped(receipt) whole = {0};
	scoped(statement) insert = {0};
	struct error damaged;

	if (receipt_read_whole(prefix->folder, &whole, &damaged) < 0)
		return 0;
	if (statement_init(&insert, database,
			   "INSERT OR IGNORE INTO files VALUES (" PREFIX_ID ", ?2, ?3, ?4)", err) < 0)
		return -1;
	vec_each (file, &whole.files) {
		auto_free char *size = xasprintf("%" PRId64, file->size);

		if (statement_run(&insert,
				  ARGV(prefix->name, file->path, size, file->target ? NULL : file->sha256),
				  NULL, err) < 0)
			return -1;
	}
	return 0;
}

static int insert_prefix(struct database *database, const struct prefix *prefix, const char *stamp,
			 struct error *err)
{
	const struct plan *plan = &prefix->receipt.plan;
	auto_free char *installed = xasprintf("%" PRId64, prefix->receipt.installed);
	struct short_text cuda = version_text(plan->cuda),
			  cudnn = version_text(plan->libraries[LIBRARY_CUDNN]);

	if (database_run(
		    database, "INSERT INTO prefixes VALUES (NULL, ?, ?, nullif(?, ''), ?, ?, ?, ?)",
		    ARGV(prefix->name, cuda.text, cudnn.text, plan->platform, plan->source, installed, stamp),
		    NULL, err) < 0)
		return -1;
	vec_each (component, &plan->components)
		if (database_run(database,
				 "INSERT INTO components VALUES (" PREFIX_ID ", ?2, ?3, ?4, ?5, ?6)",
				 ARGV(prefix->name, component->name, component->version, component->sha256,
				      component->url, component->license),
				 NULL, err) < 0)
			return -1;
	return insert_files(database, prefix, err);
}

/* A prefix that has changed loses its checks, because they were made on its old files. */
static int reconcile(struct database *database, const char *root, const struct prefixes *prefixes,
		     struct error *err)
{
	scoped(strv) known = {0};
	scoped(strv) stamps = {0};

	vec_each (prefix, prefixes)
		strv_add_owned(&stamps, stamp_of(prefix));
	if (database_run(database, "BEGIN IMMEDIATE", NULL, NULL, err) < 0 ||
	    database_run(database, "SELECT stamp FROM prefixes", NULL, &known, err) < 0)
		return -1;
	vec_each (stamp, &known)
		if (!strv_has(&stamps, *stamp) &&
		    database_run(database, "DELETE FROM prefixes WHERE stamp = ?", ARGV(*stamp), NULL, err) <
			    0)
			return -1;
	for (size_t i = 0; i < stamps.len; i++)
		if (!strv_has(&known, stamps.items[i]) &&
		    insert_prefix(database, &prefixes->items[i], stamps.items[i], err) < 0)
			return -1;
	return database_run(database, "COMMIT", NULL, NULL, err) < 0
		       ? -1
		       : history_take_notes(database, root, err);
}

static int check_pages(struct database *database, struct error *err)
{
	scoped(strv) cells = {0};

	if (database_run(database, "PRAGMA integrity_check(1)", NULL, &cells, err) < 0)
		return -1;
	return strv_has(&cells, "ok")
		       ? 0
		       : error_of(err, ERROR_CORRUPT, "the inventory '%s' is damaged", database->path);
}

int inventory_sync(const char *root, bool thorough, struct reporter *reporter, struct error *err)
{
	scoped(prefixes) prefixes = {0};
	scoped(database) database = {0};

	if (prefixes_list(root, &prefixes, reporter, err) < 0)
		return -1;
	if (database_open(&database, root, true, err) == 0 &&
	    (!thorough || check_pages(&database, err) == 0) &&
	    reconcile(&database, root, &prefixes, err) == 0)
		return 0;
	if (err->kind != ERROR_CORRUPT)
		return -1;
	report(reporter, "%s; rebuilding it from the receipts", err->message);
	if (database_destroy(&database, err) < 0 || database_open(&database, root, true, err) < 0)
		return -1;
	return reconcile(&database, root, &prefixes, err);
}

int inventory_update_addresses(const char *root, const struct prefix *prefix, struct error *err)
{
	auto_free char *stamp = stamp_of(prefix);
	scoped(database) database = {0};

	if (database_open(&database, root, true, err) < 0 ||
	    database_run(&database, "BEGIN IMMEDIATE", NULL, NULL, err) < 0 ||
	    database_run(&database, "UPDATE prefixes SET source = ?2, stamp = ?3 WHERE name = ?1",
			 ARGV(prefix->name, prefix->receipt.plan.source, stamp), NULL, err) < 0)
		return -1;
	vec_each (component, &prefix->receipt.plan.components)
		if (database_run(&database,
				 "UPDATE components SET url = ?3 WHERE prefix = " PREFIX_ID
				 " AND sha256 = ?2",
				 ARGV(prefix->name, component->sha256, component->url), NULL, err) < 0)
			return -1;
	/* Rows that were deleted long ago may still be in free pages. */
	return database_run(&database, "COMMIT", NULL, NULL, err) < 0
		       ? -1
		       : database_run(&database, "VACUUM", NULL, NULL, err);
}

int inventory_record(const char *root, const char *name, const struct verdict *verdict, struct error *err)
{
	scoped(database) database = {0};

	if (database_open(&database, root, true, err) < 0 ||
	    database_run(&database, "BEGIN IMMEDIATE", NULL, NULL, err) < 0)
		return -1;
	vec_each (check, verdict)
		if (database_run(&database,
				 "INSERT OR REPLACE INTO checks SELECT id, ?2, ?3, ?4, "
				 "strftime('%Y-%m-%dT%H:%M:%SZ'), ?5, ?6, ?7 "
				 "FROM prefixes WHERE name = ?1",
				 ARGV(name, check->name, check->status, check->detail, verdict->host,
				      verdict->driver, verdict->gpu),
				 NULL, err) < 0)
			return -1;
	return database_run(&database, "COMMIT", NULL, NULL, err);
}

void inventory_last_checks(const char *root, const char *name, struct strv *cells)
{
	scoped(database) database = {0};
	struct error ignored;

	if (database_open(&database, root, false, &ignored) < 0 || !database.handle ||
	    database_run(&database,
			 "SELECT name, status, detail, time, host, driver, gpu FROM checks WHERE prefix "
			 "= " PREFIX_ID " ORDER BY rowid",
			 ARGV(name), cells, &ignored) < 0)
		strv_clear(cells);
}

int inventory_holders(const char *root, const char *sha256, struct strv *names, struct error *err)
{
	scoped(database) database = {0};

	if (database_open(&database, root, true, err) < 0)
		return -1;
	return database_run(&database,
			    "SELECT DISTINCT name FROM prefixes JOIN files ON prefix = id WHERE sha256 = ?",
			    ARGV(sha256), names, err);
}
