/*
 * Archives that a client program fetches into a folder, while we watch them arrive. The source kind's `fetch`
 * function finds the files that are already on this machine, and starts the client for the rest or fails with
 * the reason. Each file is passed on as soon as it has its full size. After the last one the client is
 * stopped, because we do not need its later steps, such as unpacking. The caller checks the hashes.
 */
#pragma once

#include "base/process.h"
#include "host/platform.h"
#include "model/component.h"

struct client_file {
	const struct component *archive;
	/*
	 * Shell patterns that match its file name, when complete or partly downloaded. A matching folder is
	 * not searched.
	 */
	char *names;
	char *path;        /* set once the file is complete */
	bool is_installed; /* `path` is the dist-info folder of a wheel whose hash the client has checked */
	int64_t received;
};

struct client_fetch {
	VEC(struct client_file);
	const struct platform *platform;
	int cuda_major;
	char *folder; /* the client's; private, since the client may write addresses with tokens there */
	bool offline;
	bool needs_files;      /* the archive files themselves are needed, as for a mirror */
	int runs;              /* how often the client has run so far */
	struct process client; /* how the last run ended */

	struct strv argv, env; /* of the next run */
	int64_t looked;
};

/* Takes ownership of `folder`, and recreates it empty. */
must_check int client_fetch_make_folder(struct client_fetch *client_fetch, char *folder, struct error *err);
/* Schedules a run of the client, which starts at the next client_fetch_step. `env` may be NULL. */
must_check int client_fetch_start(struct client_fetch *client_fetch, const char *const *argv,
				  const struct strv *env, struct error *err);
/* Updates the files' progress. Never waits. */
must_check int client_fetch_step(struct client_fetch *client_fetch, struct error *err);
/* The first file that is not complete, or NULL. */
const struct client_file *client_fetch_missing(const struct client_fetch *client_fetch);
/* Whether a file is missing, and no client is running or about to. */
bool client_fetch_is_stalled(const struct client_fetch *client_fetch);
void client_fetch_clear(struct client_fetch *client_fetch);
