/* What uses each prefix, as far as this user's data directory and this machine can tell. */
#pragma once

#include "store/history.h"

struct project_use {
	char *project;
	char *prefix_folder; /* what the project selects now */
};

struct in_use {
	const struct roots *roots;
	struct history history;
	VEC(struct project_use);
};

/* Writes nothing. Known projects are those with a record or a note, and that of the working directory. */
void in_use_init(struct in_use *in_use, const struct roots *roots);
/* Adds the known projects that select the prefix in `folder`, sorted. */
void in_use_projects(const struct in_use *in_use, const char *folder, struct strv *projects);
/* Adds the Python environments that the prefix belongs to or is attached to. */
void in_use_environments(const struct in_use *in_use, const struct prefix *prefix, struct strv *environments);
/*
 * Adds a clause for everything that would break without the prefix: the global version, the system link,
 * projects, environments, running processes, and those of `all` that link to it and are not `leaving` too.
 */
void in_use_reasons(const struct in_use *in_use, const struct prefix *prefix, const struct prefixes *all,
		    const struct strv *leaving, struct strv *reasons);
void in_use_clear(struct in_use *in_use);
