/*
 * Archives that a client program fetches into a folder, while we watch them arrive.
 *
 * A kind's `fetch` finds the files that are on this machine already, and starts the client for the rest
 * or says why not. Each file is handed on as soon as it has its full size, and with the last one the client
 * is stopped, since we do not need its later steps, such as unpacking. The caller checks the hashes.
 */
#pragma once

#include "base/process.h"
#include "host/platform.h"
#include "model/component.h"

struct client_file {
	const struct component *archive;
	/* Shell patterns for the name of its file, whole or in part. A folder that matches is not entered. */
	char *names;
	char *path;        /* once it is whole */
	bool is_installed; /* `path` is the dist-info folder of a wheel whose hash the client has checked */
	int64_t received;
};

struct client_fetch {
	VEC(struct client_file);
	const struct platform *platform;
	int cuda_major;
	char *folder; /* the client's; private, since the client may write addresses with tokens there */
	bool offline;
	bool needs_files;      /* the archives themselves, for a mirror */
	int runs;              /* of the client so far */
	struct process client; /* how the last run ended */

	struct strv argv, env; /* of the next run */
	int64_t looked;
};

/* Takes `folder`, and makes it anew. */
must_check int client_fetch_make_folder(struct client_fetch *client_fetch, char *folder, struct error *err);
/* Orders a run of the client, which begins with the next step. `env` may be NULL. */
must_check int client_fetch_start(struct client_fetch *client_fetch, const char *const *argv,
				  const struct strv *env, struct error *err);
/* Updates the files' progress. Never waits. */
must_check int client_fetch_step(struct client_fetch *client_fetch, struct error *err);
/* The first file that is not whole, or NULL. */
const struct client_file *client_fetch_missing(const struct client_fetch *client_fetch);
/* Whether a file is missing, and no client is running or about to. */
bool client_fetch_is_stalled(const struct client_fetch *client_fetch);
void client_fetch_clear(struct client_fetch *client_fetch);
