#include "ops/pipeline.h"
#include "base/interrupt.h"
#include "base/path.h"

#include <errno.h>
#include <pthread.h>
#include <time.h>

enum job_state {
	JOB_NOT_READY,
	JOB_READY,
	JOB_RUNNING,
	JOB_DONE
};
enum {
	REPORT_EVERY_MS = 100,
	FEEDER_INTERVAL_MS = 20
};

struct pipeline {
	struct jobs *jobs;
	int (*process)(const struct job *job, void *context, struct error *err);
	void *context;

	pthread_mutex_t mutex; /* guards what follows */
	pthread_cond_t changed;
	enum job_state *states;
	size_t done;
	bool stopped;
	struct error failure;
};

static void stop(struct pipeline *pipeline, const struct error *why)
{
	if (!pipeline->stopped)
		pipeline->failure = *why;
	pipeline->stopped = true;
	pthread_cond_broadcast(&pipeline->changed);
}

static void *work(void *context)
{
	struct pipeline *pipeline = context;
	struct error err;

	pthread_mutex_lock(&pipeline->mutex);
	while (!pipeline->stopped && pipeline->done < pipeline->jobs->len) {
		size_t next = 0;

		while (next < pipeline->jobs->len && pipeline->states[next] != JOB_READY)
			next++;
		if (next == pipeline->jobs->len) {
			pthread_cond_wait(&pipeline->changed, &pipeline->mutex);
			continue;
		}
		pipeline->states[next] = JOB_RUNNING;
		pthread_mutex_unlock(&pipeline->mutex);

		int result = pipeline->process(&pipeline->jobs->items[next], pipeline->context, &err);

		pthread_mutex_lock(&pipeline->mutex);
		if (result < 0) {
			stop(pipeline, &err);
			break;
		}
		pipeline->states[next] = JOB_DONE;
		pipeline->done++;
		pthread_cond_broadcast(&pipeline->changed);
	}
	pthread_mutex_unlock(&pipeline->mutex);
	return NULL;
}

static enum stage stage_of(const struct job *job, enum job_state state)
{
	if (state == JOB_DONE)
		return STAGE_DONE;
	if (job->url ? job->download.state == DOWNLOAD_RUNNING || job->download.state == DOWNLOAD_FAILED
		     : job->awaited && job->download.received)
		return STAGE_DOWNLOADING;
	return state == JOB_NOT_READY ? STAGE_WAITING : STAGE_UNPACKING;
}

struct outstanding {
	bool downloads, client_folder;
};

/* Passes on the jobs that have a file, and updates the progress. */
static struct outstanding survey(struct pipeline *pipeline, struct progress *rows)
{
	struct outstanding outstanding = {0};

	for (size_t i = 0; i < pipeline->jobs->len; i++) {
		const struct job *job = &pipeline->jobs->items[i];
		enum job_state *state = &pipeline->states[i];

		if (*state == JOB_NOT_READY &&
		    (job->url ? job->download.state != DOWNLOAD_QUEUED : !job->awaited)) {
			*state = JOB_READY;
			pthread_cond_broadcast(&pipeline->changed);
		}
		outstanding.downloads |= job->url && job->download.state != DOWNLOAD_DONE;
		outstanding.client_folder |= job->awaited;
		rows[i] = (struct progress){
			.name = job->title ?: job->archive->name,
			.stage = stage_of(job, *state),
			.received = job->url || job->awaited ? job->download.received : job->archive->size,
			.size = job->url ? job->download.announced : job->archive->size,
		};
	}
	return outstanding;
}

static void wait_a_moment(struct pipeline *pipeline, long ms)
{
	struct timespec until;

	clock_gettime(CLOCK_REALTIME, &until);
	until.tv_nsec += ms * 1000000L;
	until.tv_sec += until.tv_nsec / 1000000000;
	until.tv_nsec %= 1000000000;
	pthread_cond_timedwait(&pipeline->changed, &pipeline->mutex, &until);
}

static void drive(struct pipeline *pipeline, struct downloader *downloader, struct reporter *reporter)
{
	auto_free struct progress *rows = xcalloc(pipeline->jobs->len, sizeof(*rows));
	struct job_feeder *job_feeder = pipeline->jobs->job_feeder;
	int64_t reported = 0;
	struct error err;

	pthread_mutex_lock(&pipeline->mutex);
	for (bool last = false; !last;) {
		struct outstanding outstanding = survey(pipeline, rows);

		last = pipeline->stopped || pipeline->done == pipeline->jobs->len;
		pthread_mutex_unlock(&pipeline->mutex);
		if (last || clock_ms() - reported >= REPORT_EVERY_MS) {
			reporter->progress(reporter, rows, pipeline->jobs->len);
			reported = clock_ms();
		}

		bool failed = !last && (interrupt_check(&err) < 0 ||
					(outstanding.client_folder &&
					 job_feeder->step(job_feeder, pipeline->jobs, &err) < 0) ||
					(outstanding.downloads && downloader_step(downloader, &err) < 0));

		pthread_mutex_lock(&pipeline->mutex);
		if (failed)
			stop(pipeline, &err);
		else if (!outstanding.downloads && !pipeline->stopped && pipeline->done < pipeline->jobs->len)
			wait_a_moment(pipeline,
				      outstanding.client_folder ? FEEDER_INTERVAL_MS : REPORT_EVERY_MS);
	}
	pthread_mutex_unlock(&pipeline->mutex);
	reporter->progress(reporter, NULL, 0);
}

int pipeline_run(struct jobs *jobs, int threads,
		 int (*process)(const struct job *job, void *context, struct error *err), void *context,
		 struct reporter *reporter, struct error *err)
{
	auto_free enum job_state *states = xcalloc(jobs->len, sizeof(*states));
	auto_free pthread_t *workers = xcalloc(jobs->len, sizeof(*workers));
	auto_free struct growing_file *growing_files = xcalloc(jobs->len, sizeof(*growing_files));
	struct pipeline pipeline = {jobs,
				    process,
				    context,
				    PTHREAD_MUTEX_INITIALIZER,
				    PTHREAD_COND_INITIALIZER,
				    .states = states};
	size_t started = 0;

	if (!jobs->len)
		return 0;
	while (started < jobs->len && (int)started < threads &&
	       (errno = pthread_create(&workers[started], NULL, work, &pipeline)) == 0)
		started++;
	if (!started)
		return error_from_errno(err, "cannot start a thread");

	struct downloader *downloader = downloader_new(reporter);

	vec_each (job, jobs) {
		job->download = (struct download){job->url, job->path, job->archive->sha256,
						  .size = job->archive->size, .shown = job->shown};
		if (!job->url)
			continue;
		job->download.growing_file = &growing_files[job - jobs->items];
		growing_file_init(job->download.growing_file);
		downloader_add(downloader, &job->download);
	}
	drive(&pipeline, downloader, reporter);
	downloader_free(downloader);
	while (started)
		pthread_join(workers[--started], NULL);
	if (pipeline.stopped)
		*err = pipeline.failure;
	return pipeline.stopped ? -1 : 0;
}

static int compare_sizes(const void *one, const void *other)
{
	/* Only a runfile or a cuDNN can have an unknown size, and both are large. */
	uint64_t a = (uint64_t)((const struct job *)one)->archive->size,
		 b = (uint64_t)((const struct job *)other)->archive->size;

	return (a < b) - (a > b);
}

void jobs_sort(struct jobs *jobs)
{
	vec_sort(jobs, compare_sizes);
}

void jobs_clear(struct jobs *jobs)
{
	vec_each (job, jobs)
		job_clear(job);
	free(take(*jobs).items);
}
