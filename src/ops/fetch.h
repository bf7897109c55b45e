/* Getting a plan's archives into the store. Only what the store lacks touches a source. */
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
 * Sets where a job's archive comes from; a download goes to `download_path`. A job that is left with no
 * path is for a client to deliver.
 */
must_check int fetch_locate(struct job *job, const struct routes *routes, const char *download_path,
			    struct error *err);
/* After a pipeline's failure: whether that was a download's, and another source is left for it. */
bool fetch_may_retry(struct routes *routes, const struct jobs *jobs, const struct error *failure);
