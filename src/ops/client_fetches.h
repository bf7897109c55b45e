/* The jobs whose archives a client program fetches: one client for each kind of source. */
#pragma once

#include "ops/pipeline.h"
#include "source/source.h"

struct client_fetches {
	struct job_feeder job_feeder;
	VEC(struct source_fetch);
	int64_t download; /* the bytes that the clients will fetch */
	bool has_unknown; /* at least one more file has an unknown size */
	int64_t room;     /* the disk space that they need while they run */
};

/*
 * Marks the jobs that have no path as `awaited`. The clients start with the pipeline, and work below
 * `folder`. A client can run even if its source is not in the list of sources.
 */
must_check int client_fetches_init(struct client_fetches *client_fetches, struct sources *sources,
				   const struct plan *plan, struct jobs *jobs, const char *folder,
				   struct error *err);
/* Stops the clients, and removes their temporary files. */
void client_fetches_clear(struct client_fetches *client_fetches);
