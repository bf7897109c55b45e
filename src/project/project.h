/*
 * What a project needs of a toolkit. The Python environment decides if it has a CUDA package, then the lock
 * files, then the other files: dependency lists, build files, containers and install instructions. Nothing is
 * executed, and no file outside the project is read. docs/projects.md gives the rules.
 */
#pragma once

#include "base/error.h"
#include "project/needs.h"

/* How a part counts. Those after ROLE_VARIANT only refine what the first two declare, in this order. */
enum role {
	ROLE_ALWAYS,
	ROLE_VARIANT,     /* one of the ways to set it up for CUDA: requirements-cu121.txt, the extra `gpu` */
	ROLE_INSTRUCTION, /* an install command in the README or in a set-up script */
	ROLE_CONTAINER,   /* the main Dockerfile or devcontainer.json */
	ROLE_STATEMENT,   /* "requires CUDA 12.1", in the README or in an error message */
	ROLE_OPTIONAL,    /* the extra `train`, docker/Dockerfile */
	ROLE_FOREIGN,     /* for other hardware or systems; used only if there is nothing else */
};

/* What one file, extra, environment or command needs. */
struct project_part {
	enum role role;
	struct needs needs;
	int section;   /* instructions in one section are alternatives, and earlier sections come first */
	bool is_conda; /* a whole conda environment, which can be used instead of the pip files */
};

struct project {
	struct version python; /* of its environment; may be empty */
	/*
	 * Absolute: the folder whose files or .venv gave the needs. If none did, the nearest folder that has
	 * a project's files or .git, else the working directory. Only project_read and project_read_locked
	 * set it.
	 */
	char *folder;
	struct strv notes; /* the files and lines that were skipped */
	int section;       /* of the parts that are added next */
	int64_t effort;    /* the work done so far; see reader_spend */
	VEC(struct project_part);
};

/* The ways in which a project can be set up, in ascending tiers. Each is a whole list of needs. */
struct variants {
	VEC(struct needs);
};

/* Reads the project that contains the working directory. */
must_check int project_read(struct project *project, struct error *err);
/* The same for `uv sync` and its like, which make the environment match the lock file: that comes first. */
must_check int project_read_locked(struct project *project, struct error *err);
/* The files of one folder alone. */
must_check int project_read_folder(struct project *project, const char *folder, struct error *err);
/* Whether a file of that name is one that project_read_file knows. */
bool project_knows_file(const char *path);
must_check int project_read_file(struct project *project, const char *path, struct error *err);
/* Takes ownership of `needs`. */
void project_add(struct project *project, enum role role, struct needs *needs);
/* None if nothing mentions CUDA. A project that is only for other hardware gets one with no CUDA need. */
void project_variants(const struct project *project, struct variants *variants);
/* That of the most specific part. */
enum specificity project_specificity(const struct project *project);
void project_clear(struct project *project);
void variants_clear(struct variants *variants);
