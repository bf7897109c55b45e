/*
 * What a project needs, from the first of these that says anything: the Python environment, its lock files,
 * and the files that declare what it depends on. Nothing is executed.
 */
#pragma once

#include "base/error.h"
#include "project/needs.h"

/* When a file, an extra or an environment counts. */
enum role {
	ROLE_ALWAYS,
	ROLE_VARIANT,  /* one of the ways to set it up for CUDA: requirements-cu121.txt, the extra `gpu` */
	ROLE_OPTIONAL, /* only if the rest says nothing: the extra `train`, docker/Dockerfile */
	ROLE_FOREIGN,  /* for other hardware or systems, and so the last of all */
};

struct project_part {
	enum role role;
	struct needs needs;
};

struct project {
	struct version python; /* of its environment; may be empty */
	/*
	 * Absolute: the folder whose files or .venv gave the needs. If none did, the nearest folder that has
	 * a project's files or .git, else the working directory. Only project_read and project_read_locked
	 * set it.
	 */
	char *folder;
	struct strv notes;
	VEC(struct project_part);
};

/* The ways in which a project can be set up; each is a whole list of needs. */
struct variants {
	VEC(struct needs);
};

/* That of the working directory. */
must_check int project_read(struct project *project, struct error *err);
/* The same for `uv sync` and its like, which make the environment match the lock file: that comes first. */
must_check int project_read_locked(struct project *project, struct error *err);
/* The files of one folder alone. */
must_check int project_read_folder(struct project *project, const char *folder, struct error *err);
/* Whether a file of that name is one that project_read_file knows. */
bool project_knows_file(const char *path);
must_check int project_read_file(struct project *project, const char *path, struct error *err);
/* Takes `needs`. */
void project_add(struct project *project, enum role role, struct needs *needs);
/* None if the project says nothing. If it asks only for other hardware, one that has no need for CUDA. */
void project_variants(const struct project *project, struct variants *variants);
void project_clear(struct project *project);
void variants_clear(struct variants *variants);
