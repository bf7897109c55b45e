/* Runs jobs: this thread downloads, in the jobs' order, while others process the archives that are whole. */
#pragma once

#include "base/report.h"
#include "ops/job.h"

struct jobs {
	VEC(struct job);
};

/* `process` is called for each job from one of `threads` threads. The first failure stops the rest. */
must_check int pipeline_run(struct jobs *jobs, int threads,
			    int (*process)(const struct job *job, void *context, struct error *err),
			    void *context, struct reporter *reporter, struct error *err);
/* Largest first: its unpacking then overlaps the others' downloads. */
void jobs_sort(struct jobs *jobs);
void jobs_release(struct jobs *jobs);
