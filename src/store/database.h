/* The sqlite file behind the inventory: opening it, its schema and migrations, and running statements. */
#pragma once

#include "base/error.h"
#include "base/strv.h"

struct database {
	struct sqlite3 *handle; /* NULL if it was opened for reading and does not exist */
	char *path;
};

/*
 * A writer creates the file and migrates it. A reader may get an older schema, which lacks the newer tables.
 * A file from a newer cudaenv is refused, and a damaged one is ERROR_CORRUPT.
 */
must_check int database_open(struct database *database, const char *root, bool writing, struct error *err);
/* Deletes the file, so that the next writer starts afresh. */
must_check int database_destroy(struct database *database, struct error *err);
/* A transaction that is still open is rolled back. */
void database_clear(struct database *database);

/* A prepared statement. Values are always bound, never written into the SQL. */
struct statement {
	struct database *database;
	struct sqlite3_stmt *handle;
};

must_check int statement_init(struct statement *statement, struct database *database, const char *sql,
			      struct error *err);
/* Binds as many `values` as it has parameters (NULL is NULL), and adds every cell of the result to `cells`,
 * if given. */
must_check int statement_run(struct statement *statement, const char *const *values, struct strv *cells,
			     struct error *err);
void statement_clear(struct statement *statement);
/* Prepares, runs and finalizes a statement in one call. */
must_check int database_run(struct database *database, const char *sql, const char *const *values,
			    struct strv *cells, struct error *err);
