/*
 * The selected version is the first of these that exists: the argument, CUDAENV_VERSION, the nearest pin, the
 * choice that `run` recorded for this project, the global version, and system.
 */
#pragma once

#include "select/prefix.h"
#include "select/project_record.h"

enum origin {
	ORIGIN_ARGUMENT,
	ORIGIN_VARIABLE,
	ORIGIN_PIN,
	ORIGIN_PROJECT, /* recorded by `run` */
	ORIGIN_GLOBAL,
	ORIGIN_DEFAULT,
};

struct selection {
	struct spec spec;
	enum origin origin;
	char *file; /* the pin or the global version's file; for ORIGIN_PROJECT, the project's folder */
	struct lockfile lock; /* beside the pin */
	struct prefix prefix; /* empty for the version `system` */
};

/* Finds what is asked for, whether or not it is installed. `argument` may be NULL. */
must_check int selection_choose(const struct roots *roots, const char *argument, struct selection *selection,
				struct error *err);
/* Like selection_choose, but these consider only the nearest pin. The first also reads its lock. */
must_check int selection_choose_pin(struct selection *selection, struct error *err);
must_check int selection_read_pin(struct selection *selection, struct error *err);
/* The steps after the pin: a project's `record`, which may be NULL, the global version, and system. */
must_check int selection_choose_unpinned(const struct roots *roots, const struct project_record *record,
					 struct selection *selection, struct error *err);
/* A version that is not installed is ERROR_MISSING; it never falls through to another. */
must_check int selection_find_prefix(const struct roots *roots, struct selection *selection,
				     struct error *err);
/* Chooses, and finds the prefix. */
must_check int selection_resolve(const struct roots *roots, const char *argument, struct selection *selection,
				 struct error *err);
/*
 * Like selection_resolve, for commands that need a toolkit managed by cudaenv: the version `system` is an
 * error.
 */
must_check int selection_need_prefix(const struct roots *roots, const char *argument,
				     struct selection *selection, struct error *err);
const char *selection_name(const struct selection *selection);
/* "argument", "CUDAENV_VERSION", a file's path, "cudaenv run" or "default". */
const char *selection_origin(const struct selection *selection);
/* The folder of the project whose pin or recorded choice is selected, or NULL. */
char *selection_project(const struct selection *selection);
/* Returns a note if CUDAENV_VERSION overrides a pin that would select something else here, or NULL. */
char *selection_override_note(const struct roots *roots, const struct selection *selection);
void selection_clear(struct selection *selection);
