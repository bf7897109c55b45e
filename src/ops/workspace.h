/*
 * A data directory that is open for writing. A file lock allows only one writer at a time, so installs never
 * download an archive twice and gc never frees what an install is about to use. Readers take no lock: every
 * step that they can see is a single rename.
 */
#pragma once

#include "base/report.h"
#include "select/roots.h"

#include <sys/types.h>

struct workspace {
	char *root, *store, *downloads;
	int lock;
	mode_t umask; /* the user's umask, which store/access.h replaces while this is open */
	int jobs;
	struct reporter *reporter;
	struct strv removed; /* prefixes whose interrupted removal has just been finished */
};

/* Creates the data directory if needed, waits for its lock, and cleans up after interrupted runs. Set `jobs`
 * and `reporter` first. */
must_check int workspace_open(struct workspace *workspace, const char *root, const char *purpose,
			      struct error *err);
/* Updates the inventory, the shims and the modules to match the installed prefixes. */
must_check int workspace_settle(const struct workspace *workspace, const struct roots *roots,
				struct error *err);
/* The same for commands that must work on a full disk: a failure is a warning, since the next writer catches
 * up. */
void workspace_try_settle(const struct workspace *workspace, const struct roots *roots);
/* Adds the name of every prefix in `root`, whether or not its receipt can be read. */
void workspace_list_names(const char *root, struct strv *names);
/* Under sudo, refuses another user's data directory, because new files would belong to the superuser. */
must_check int workspace_check_owner(const char *root, struct error *err);
void workspace_clear(struct workspace *workspace);

/* A private folder for a check to compile in. It is in the data directory if that is writable, because /tmp
 * may be tiny or noexec. */
struct scratch {
	char *path;
	int lock; /* a shared lock that keeps clean-up from deleting the folder */
};

must_check int scratch_init(struct scratch *scratch, const char *root, struct error *err);
void scratch_clear(struct scratch *scratch);
