#include "store/database.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

#include <fcntl.h>
#include <sqlite3.h>
#include <unistd.h>

/* Step N takes the schema from version N to N + 1. A released step is never edited; add one. */
static const char *const migrations[] = {
	"CREATE TABLE prefixes (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, cuda TEXT NOT NULL, cudnn "
	"TEXT,"
	" platform TEXT NOT NULL, source TEXT NOT NULL, installed INTEGER NOT NULL, stamp TEXT NOT NULL);"
	"CREATE TABLE components (prefix INTEGER NOT NULL REFERENCES prefixes ON DELETE CASCADE, name TEXT "
	"NOT NULL,"
	" version TEXT NOT NULL, sha256 TEXT NOT NULL, url TEXT, license TEXT);"
	"CREATE TABLE files (prefix INTEGER NOT NULL REFERENCES prefixes ON DELETE CASCADE, path TEXT NOT "
	"NULL,"
	" size INTEGER NOT NULL, sha256 TEXT, PRIMARY KEY (prefix, path)) WITHOUT ROWID;"
	"CREATE TABLE checks (prefix INTEGER NOT NULL REFERENCES prefixes ON DELETE CASCADE, name TEXT NOT "
	"NULL,"
	" status TEXT NOT NULL, detail TEXT NOT NULL, time TEXT NOT NULL, host TEXT NOT NULL, driver TEXT, "
	"gpu TEXT,"
	" UNIQUE (prefix, name));",

	"CREATE TABLE uses (prefix TEXT NOT NULL, project TEXT NOT NULL, time INTEGER NOT NULL,"
	" PRIMARY KEY (prefix, project)) WITHOUT ROWID;"
	"CREATE TABLE recording (since INTEGER NOT NULL);"
	"INSERT INTO recording VALUES (strftime('%s', 'now'));",
};

static int failure(const struct database *database, struct error *err)
{
	int code = sqlite3_errcode(database->handle);
	/* SQLITE_ERROR: our fixed SQL does not fit the file's tables. */
	bool damaged = code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR ||
		       code == SQLITE_CONSTRAINT;

	return error_of(err, damaged ? ERROR_CORRUPT : ERROR_FAILED, "cannot use the inventory '%s': %s",
			database->path, sqlite3_errmsg(database->handle));
}

static int execute(struct database *database, const char *sql, struct error *err)
{
	return sqlite3_exec(database->handle, sql, NULL, NULL, NULL) == SQLITE_OK ? 0
										  : failure(database, err);
}

static int read_schema_version(struct database *database, size_t *version, struct error *err)
{
	scoped(strv) cells = {0};

	if (database_run(database, "PRAGMA user_version", NULL, &cells, err) < 0)
		return -1;
	*version = strtoul(cells.len ? cells.items[0] : "", NULL, 10);
	if (*version <= COUNT(migrations))
		return 0;
	error_set(err, "the inventory '%s' is from a newer cudaenv (schema %zu; this one knows %zu)",
		  database->path, *version, COUNT(migrations));
	return error_hint(err, "upgrade cudaenv, or use a separate CUDAENV_ROOT for this version");
}

static int migrate(struct database *database, struct error *err)
{
	auto_free char *finish = xasprintf("PRAGMA user_version = %zu; COMMIT", COUNT(migrations));
	size_t version;

	/* Read again inside the transaction: another process may have been first. */
	if (execute(database, "BEGIN IMMEDIATE", err) < 0 || read_schema_version(database, &version, err) < 0)
		return -1;
	for (; version < COUNT(migrations); version++)
		if (execute(database, migrations[version], err) < 0)
			return -1;
	return execute(database, finish, err);
}

int database_open(struct database *database, const char *root, bool writing, struct error *err)
{
	size_t version;

	database->path = path_join(root, "inventory.db");
	if (!writing && !path_exists(database->path))
		return 0;
	/*
	 * sqlite would make it 0644 whatever the umask, which would keep the data directory's group from
	 * writing it.
	 */
	if (writing && !path_exists(database->path))
		close(open(database->path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666));

	auto_free char *spelt = os_long_spelling(database->path);

	if (sqlite3_open_v2(spelt, &database->handle, writing ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY,
			    NULL) != SQLITE_OK)
		return failure(database, err);
	sqlite3_busy_timeout(database->handle, 30000);
	/* The journal stays sqlite's default, a rollback journal: WAL does not work on NFS. */
	if (read_schema_version(database, &version, err) < 0 ||
	    execute(database,
		    "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY",
		    err) < 0)
		return -1;
	return version < COUNT(migrations) && writing ? migrate(database, err) : 0;
}

int database_destroy(struct database *database, struct error *err)
{
	auto_free char *path = xstrdup(database->path);
	auto_free char *journal = xasprintf("%s-journal", path);

	database_clear(database);
	return file_remove(journal, err) < 0 ? -1 : file_remove(path, err);
}

void database_clear(struct database *database)
{
	sqlite3_close(take(database->handle));
	free(take(database->path));
}

int statement_init(struct statement *statement, struct database *database, const char *sql, struct error *err)
{
	statement->database = database;
	return sqlite3_prepare_v2(database->handle, sql, -1, &statement->handle, NULL) == SQLITE_OK
		       ? 0
		       : failure(database, err);
}

int statement_run(struct statement *statement, const char *const *values, struct strv *cells,
		  struct error *err)
{
	int code;

	sqlite3_reset(statement->handle);
	for (int i = 0; values && i < sqlite3_bind_parameter_count(statement->handle); i++)
		sqlite3_bind_text(statement->handle, i + 1, values[i], -1, SQLITE_STATIC);
	while ((code = sqlite3_step(statement->handle)) == SQLITE_ROW)
		for (int i = 0; cells && i < sqlite3_column_count(statement->handle); i++)
			strv_add(cells, (const char *)sqlite3_column_text(statement->handle, i) ?: "");
	return code == SQLITE_DONE ? 0 : failure(statement->database, err);
}

void statement_clear(struct statement *statement)
{
	sqlite3_finalize(take(statement->handle));
}

int database_run(struct database *database, const char *sql, const char *const *values, struct strv *cells,
		 struct error *err)
{
	scoped(statement) statement = {0};

	return statement_init(&statement, database, sql, err) < 0
		       ? -1
		       : statement_run(&statement, values, cells, err);
}
