/*
 * What cudaenv remembers about a project in which the user has run it. Each record is a small file in the
 * data directory's projects/ folder, never in the project, so a fresh clone has none. docs/formats.md has the
 * format.
 */
#pragma once

#include "base/error.h"
#include "base/strv.h"

/* Every field but `folder` may be NULL. */
struct project_record {
	char *folder;    /* the project's top folder, absolute */
	char *prefix;    /* the name of the prefix that `run` chose */
	bool is_default; /* the project asked for no version, so the global version outranks `prefix` */
	char *wanted;    /* the best spec for the project, if no source had it */
	char *fallback;  /* the spec that was taken instead */
};

struct project_records {
	VEC(struct project_record);
};

/*
 * Reads the record of exactly this folder. If there is none, only `folder` is set, and the result is false.
 */
bool project_record_read(const char *root, const char *folder, struct project_record *record);
/*
 * Finds the nearest record with a prefix, from the working directory up to the top of its repository. In a
 * CMake or Meson build folder that has none, it is the record of the source folder.
 */
bool project_record_find(const char *root, struct project_record *record);
/* Writes nothing if the stored record is the same. */
must_check int project_record_write(const char *root, const struct project_record *record, struct error *err);
must_check int project_record_remove(const char *root, const char *folder, struct error *err);
void project_record_clear(struct project_record *record);

void project_records_list(const char *root, struct project_records *records);
void project_records_clear(struct project_records *records);
