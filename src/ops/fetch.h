/* Gets a plan's archives into the store. Sources are contacted only for archives that the store lacks. */
#pragma once

#include "ops/pipeline.h"
#include "ops/workspace.h"
#include "source/route.h"

must_check int fetch_plan(const struct workspace *workspace, struct sources *sources, const struct plan *plan,
			  struct error *err);
/* Roughly what an archive takes on disk once it is unpacked; 0 if that cannot be estimated. */
int64_t fetch_disk_estimate(const struct table *catalog, const struct component *archive);
/* Whether the store has every part that the component needs. Reads only folder names. */
bool fetch_is_stored(const char *store, const struct component *component, int cuda_major);
/*
 * Sets where a job's archive comes from; a download goes to `download_path`. A job that is left with no path
 * must be fetched by a client.
 */
must_check int fetch_locate(struct job *job, const struct routes *routes, const char *download_path,
			    struct error *err);
/*
 * After the pipeline has failed, returns whether a download caused it and another source can still be tried.
 */
bool fetch_may_retry(struct routes *routes, const struct jobs *jobs, const struct error *failure);
