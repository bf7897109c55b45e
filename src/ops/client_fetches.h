/* The jobs whose archives a client program fetches: one client for each kind of source. */
#pragma once

#include "ops/pipeline.h"
#include "source/source.h"

struct client_fetches {
	struct job_feeder job_feeder;
	VEC(struct source_fetch);
	int64_t download; /* the bytes that the clients will fetch */
	bool has_unknown; /* and a file of unknown size */
	int64_t room;     /* the disk that they will fill meanwhile */
};

/*
 * Makes the jobs that have no path awaited. The clients, which start with the pipeline, work below `folder`.
 * A kind's source need not be in the list.
 */
must_check int client_fetches_init(struct client_fetches *client_fetches, struct sources *sources,
				   const struct plan *plan, struct jobs *jobs, const char *folder,
				   struct error *err);
/* Ends the clients, and removes what they have left. */
void client_fetches_clear(struct client_fetches *client_fetches);
