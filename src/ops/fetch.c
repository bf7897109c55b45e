#include "ops/fetch.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "ops/client_fetches.h"
#include "ops/progress.h"
#include "store/lost_found.h"

#include <sys/param.h>

struct unpacking {
	const char *store;
	struct xz_pool *pool;
};

bool fetch_is_stored(const char *store, const struct component *component, int cuda_major)
{
	for (int is_static = 0; is_static <= component->with_static; is_static++) {
		auto_free char *entry = store_entry_name(component, cuda_major, is_static);

		if (!path_holds(store, entry))
			return false;
	}
	return true;
}

static struct job *job_for(struct jobs *jobs, const struct component *component)
{
	vec_each (job, jobs)
		if (text_is(job->archive->sha256, component->sha256))
			return job;

	struct job *job = vec_push(jobs);

	job->archive = component;
	if (component->format == FORMAT_RUNFILE)
		job->title = xstrdup("toolkit");
	return job;
}

static bool wants_entry(const struct job *job, const char *entry)
{
	vec_each (wanted, job)
		if (text_is(wanted->entry, entry))
			return true;
	return false;
}

static int list_jobs(const struct workspace *workspace, const struct sources *sources,
		     const struct plan *plan, struct jobs *jobs, struct error *err)
{
	vec_each (component, &plan->components)
		for (int is_static = 0; is_static <= component->with_static; is_static++) {
			auto_free char *entry = store_entry_name(component, plan->cuda.part[0], is_static);

			if (store_is_intact(workspace->store, entry, false))
				continue;
			if (path_holds(workspace->store, entry))
				report(workspace->reporter,
				       "the stored files of %s were changed; fetching them again",
				       component->name);
			if (interrupt_check(err) < 0 ||
			    lost_found_save_entry(&(struct lost_found){workspace->root, workspace->reporter},
						  entry, err) < 0 ||
			    store_discard(workspace->store, entry, err) < 0)
				return -1;

			struct job *job = job_for(jobs, component);

			job->cuda_major = plan->cuda.part[0];
			job->dense = text_is(catalog_cell(&sources->catalog, component->name, "profile"),
					     "compiler");
			if (!wants_entry(job, entry))
				*vec_push(job) = (struct wanted_part){component, is_static, take(entry)};
		}
	jobs_sort(jobs);
	return 0;
}

int fetch_locate(struct job *job, const struct routes *routes, const char *download_path, struct error *err)
{
	const struct sources *sources = routes->sources;
	auto_free char *address = NULL;

	if (routes_address(routes, job->archive, &address, &job->shown, err) < 0)
		return -1;
	if (!address)
		return 0;
	if (!url_is_remote(address)) {
		job->path = take(address);
		if (path_exists(job->path))
			return 0;
		return error_of(err, ERROR_MISSING, "the source lacks %s", job->path);
	}
	if (sources->offline && file_size(download_path) != job->archive->size) {
		error_set(err, "offline, and %s is not in the store", path_name(job->archive->location));
		return error_hint(err, "name a folder with --source; 'cudaenv mirror' creates one");
	}
	job->url = sources->offline ? NULL : take(address);
	job->path = xstrdup(download_path);
	return folder_make_parent(download_path, err);
}

/* No source states the unpacked size. The libraries are mostly GPU code, which is already compressed. */
int64_t fetch_disk_estimate(const struct table *catalog, const struct component *archive)
{
	bool is_compiler = text_is(catalog_cell(catalog, archive->name, "profile"), "compiler");
	int percent = is_compiler ? 350 : archive->with_static ? 260 : 150;

	return archive->format == FORMAT_RUNFILE ? 0 : MAX(archive->size, 0) * percent / 100;
}

struct totals {
	int64_t download, largest_download, disk;
	bool has_unknown; /* an archive of unknown size is to be downloaded */
};

static struct totals add_up(const struct table *catalog, const struct jobs *jobs,
			    const struct client_fetches *client_fetches)
{
	struct totals totals = {.download = client_fetches->download,
				.has_unknown = client_fetches->has_unknown};

	vec_each (job, jobs) {
		int64_t download = job->url ? job->archive->size : 0;

		totals.download += MAX(download, 0);
		totals.largest_download = MAX(totals.largest_download, download);
		totals.has_unknown |= download < 0;
		totals.disk += fetch_disk_estimate(catalog, job->archive);
	}
	return totals;
}

static void report_totals(struct reporter *reporter, struct totals totals)
{
	if (totals.has_unknown && !totals.download)
		report(reporter, "the source does not state the size of the download");
	else if (totals.has_unknown)
		report(reporter, "more than %s to download, and more than %s on disk",
		       text_size(totals.download).text, text_size(totals.disk).text);
	else if (totals.disk)
		report(reporter, "%s to download, about %s on disk",
		       totals.download ? text_size(totals.download).text : "nothing",
		       text_size(totals.disk).text);
}

bool fetch_may_retry(struct routes *routes, const struct jobs *jobs, const struct error *failure)
{
	vec_each (job, jobs)
		if (job->download.state == DOWNLOAD_FAILED)
			return routes_give_up(routes, job->archive, failure);
	return false;
}

static int unpack_job(const struct job *job, void *context, struct error *err)
{
	const struct unpacking *unpacking = context;

	return job_run(job, unpacking->store, unpacking->pool, err);
}

static void recall_origins(struct sources *sources, const struct plan *plan, const struct jobs *jobs)
{
	vec_each (job, jobs) {
		auto_free char *origin = url_base(job->archive->url ?: "", job->archive->location);

		/* Only the plan names the channel that a conda package came from. */
		sources_recall(sources, origin ?: plan->source);
	}
}

/* Returns 1 if it is to be tried again, with another source. */
static int fetch_once(const struct workspace *workspace, struct routes *routes, const struct plan *plan,
		      const char *client_folder, bool is_first, struct error *err)
{
	struct sources *sources = routes->sources;
	scoped(jobs) jobs = {0};
	scoped(client_fetches) client_fetches = {0};

	if (list_jobs(workspace, sources, plan, &jobs, err) < 0)
		return -1;
	if (!jobs.len)
		return 0;
	recall_origins(sources, plan, &jobs);
	vec_each (job, &jobs) {
		auto_free char *path = path_join(workspace->downloads, job->archive->sha256);

		if (fetch_locate(job, routes, path, err) < 0)
			return -1;
	}
	if (client_fetches_init(&client_fetches, sources, plan, &jobs, client_folder, err) < 0)
		return -1;

	struct totals totals = add_up(&sources->catalog, &jobs, &client_fetches);

	if (is_first)
		report_totals(workspace->reporter, totals);
	if (folder_need_space(workspace->root, totals.disk + totals.largest_download + client_fetches.room,
			      err) < 0 ||
	    folder_make(workspace->store, err) < 0)
		return -1;

	struct unpacking unpacking = {workspace->store, xz_pool_new(workspace->jobs)};
	struct progress_totals progress_totals = progress_totals_of(workspace->reporter);
	/*
	 * Use one more reader than decoders, so that the decoders have work while a reader waits for its
	 * sync.
	 */
	int result = pipeline_run(&jobs, workspace->jobs + (workspace->jobs > 1), unpack_job, &unpacking,
				  &progress_totals.reporter, err);

	xz_pool_free(unpacking.pool);
	return result < 0 && fetch_may_retry(routes, &jobs, err) ? 1 : result;
}

int fetch_plan(const struct workspace *workspace, struct sources *sources, const struct plan *plan,
	       struct error *err)
{
	auto_free char *client_folder = path_join(workspace->downloads, "clients");
	scoped(routes) routes = {sources};

	for (int again = 1, round = 0; again; round++)
		if ((again = fetch_once(workspace, &routes, plan, client_folder, !round, err)) < 0)
			return -1;
	sources_remember(sources, plan);
	/* An interrupted run may have left archives that are unpacked already. */
	vec_each (component, &plan->components) {
		auto_free char *path = path_join(workspace->downloads, component->sha256);

		if (path_exists(path) && file_remove(path, err) < 0)
			return -1;
	}
	return path_exists(client_folder) ? folder_remove(client_folder, err) : 0;
}
