/* Getting a plan's archives into the store. Only what the store lacks touches a source. */
#pragma once

#include "ops/job.h"
#include "ops/workspace.h"
#include "source/source.h"

must_check int fetch_plan(const struct workspace *workspace, struct sources *sources, const struct plan *plan,
			  struct error *err);
/* Whether the store has every part that the component needs. Reads only folder names. */
bool fetch_is_stored(const char *store, const struct component *component, int cuda_major);
/* Sets where a job's archive, which is not conda's, comes from; a download goes to `download_path`. */
must_check int fetch_locate(struct job *job, const struct sources *sources, const char *download_path,
			    struct error *err);
