/* Runs jobs: this thread downloads, in the jobs' order, while others process those that have begun. */
#pragma once

#include "base/report.h"
#include "ops/job.h"

struct jobs;

/* Supplies the files of the `awaited` jobs as another program downloads them. */
struct job_feeder {
	/*
	 * Called from the reporting thread, many times a second while any job is awaited; must not block. For
	 * each such job it updates `download.received` to show progress. When the file is complete, it sets
	 * `path` and clears `awaited`.
	 */
	int (*step)(struct job_feeder *self, struct jobs *jobs, struct error *err);
};

struct jobs {
	VEC(struct job);
	struct job_feeder *job_feeder; /* borrowed; needed if a job is awaited */
};

/* `process` is called for each job from one of `threads` threads. The first failure stops the rest. */
must_check int pipeline_run(struct jobs *jobs, int threads,
			    int (*process)(const struct job *job, void *context, struct error *err),
			    void *context, struct reporter *reporter, struct error *err);
/* Sorts the largest job first: it takes longest, and the others can finish while it runs. */
void jobs_sort(struct jobs *jobs);
void jobs_clear(struct jobs *jobs);
