#include "ops/mirror.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/interrupt.h"
#include "base/lock.h"
#include "base/path.h"
#include "ops/client_fetches.h"
#include "ops/fetch.h"
#include "source/index.h"
#include "source/redist.h"
#include "store/lost_found.h"

#include <fcntl.h>
#include <unistd.h>

static int sync_file(const char *path, struct error *err)
{
	auto_fd int fd = open(path, O_RDONLY | O_CLOEXEC);

	return fd < 0 || fsync(fd) < 0 ? error_from_errno(err, "cannot write '%s'", path) : 0;
}

static char *path_in(const char *folder, const struct component *archive)
{
	auto_free char *location = redist_location_of_copy(archive);

	return path_join(folder, location);
}

static int store_archive(const struct job *job, void *context, struct error *err)
{
	auto_free char *path = path_in(context, job->archive);
	auto_free char *partial = file_temporary_name(path);
	auto_fd int fd = -1;

	if (job_open_checked(job, &fd, err) < 0 || folder_make_parent(path, err) < 0)
		return -1;
	if (!text_is(job->path, partial) &&
	    (file_remove(partial, err) < 0 ||
	     file_share(job->path, partial, 0666, &(struct sharing){.no_hard_link = true}, err) < 0))
		return -1;
	return sync_file(partial, err) < 0 ? -1 : file_rename(partial, path, err);
}

/* Saves the file at `location`, which is about to be replaced with different contents. */
static int save_old_file(const struct mirror *mirror, const char *location, struct error *err)
{
	const struct lost_found lost_found = {mirror->context->roots->own, mirror->context->reporter};
	scoped(strv) paths = {0};

	if (path_holds(mirror->folder, location))
		strv_add(&paths, location);
	return lost_found_save(&lost_found, "mirror", mirror->folder, &paths, err);
}

/*
 * Adds a job for each archive that is missing or damaged. `kept` has the hashes of those known to be intact.
 */
static int list_jobs(const struct mirror *mirror, const struct routes *routes, const struct plan *plan,
		     struct strv *kept, struct jobs *jobs, struct error *err)
{
	int64_t bytes = 0;

	vec_each (component, &plan->components) {
		auto_free char *location = redist_location_of_copy(component);
		auto_free char *path = path_join(mirror->folder, location);
		auto_free char *partial = file_temporary_name(path);
		char present[SHA256_TEXT];

		if (!components_first_of_archive(&plan->components, component) ||
		    strv_has(kept, component->sha256))
			continue;
		if (!source_has_file(component)) {
			error_set(err, "%s comes from a Python environment, where there is no file to copy",
				  component->name);
			return error_hint(err, "use --source pypi; if there is a lock, pass it to 'cudaenv "
					       "lock --upgrade' too");
		}
		if (!listed_path_is_valid(location))
			return error_set(err, "%s lies outside its source's layout, so it cannot be mirrored",
					 location);
		if (digest_file(path, present, err) == 0 && text_is(present, component->sha256)) {
			strv_add(kept, present);
			continue;
		}

		struct job *job = vec_push(jobs);

		job->archive = component;
		bytes += component->size > 0 ? component->size : 0;
		if (interrupt_check(err) < 0 || save_old_file(mirror, location, err) < 0 ||
		    fetch_locate(job, routes, partial, err) < 0)
			return -1;
	}
	jobs_sort(jobs);
	return folder_need_space(mirror->folder, bytes, err);
}

static int copy_archives(struct mirror *mirror, const struct plan *plan, struct error *err)
{
	scoped(staging) client_folder = {path_join(mirror->folder, ".clients")};
	scoped(routes) routes = {&mirror->context->sources};
	scoped(strv) kept = {0};

	for (bool first = true;; first = false) {
		scoped(jobs) jobs = {0};
		scoped(client_fetches) client_fetches = {0};

		if (list_jobs(mirror, &routes, plan, &kept, &jobs, err) < 0 ||
		    client_fetches_init(&client_fetches, &mirror->context->sources, plan, &jobs,
					client_folder.path, err) < 0)
			return -1;
		if (first) {
			mirror->fetched += jobs.len;
			mirror->kept += kept.len;
		}
		if (pipeline_run(&jobs, mirror->context->jobs, store_archive, (void *)mirror->folder,
				 mirror->context->reporter, err) == 0)
			return 0;
		if (!fetch_may_retry(&routes, &jobs, err))
			return -1;
	}
}

/* An index was written by cudaenv if regenerating it from its labels gives the same text. */
static bool is_own_index(const char *path)
{
	auto_free char *text = file_text(NULL, path);
	scoped(strv) labels = {0};
	scoped(strbuf) html = {0};

	index_parse(text ?: "", &labels);
	index_write(&html, &labels);
	return text_is(text, html.data);
}

/*
 * Writes an index for web servers that do not list folders. `product` is a folder of manifests, relative to
 * the mirror.
 */
static int write_index(const struct mirror *mirror, const char *product, struct error *err)
{
	auto_free char *location = path_join(product, "index.html");
	auto_free char *folder = path_join(mirror->folder, product);
	auto_free char *path = path_join(mirror->folder, location);
	scoped(strv) labels = {0};
	scoped(strbuf) html = {0};

	if (!is_own_index(path) && save_old_file(mirror, location, err) < 0)
		return -1;
	index_scan_folder(folder, &labels);
	version_sort(&labels);
	index_write(&html, &labels);
	return file_replace(path, html.data, html.len, 0666, err);
}

static int add_manifest(const struct mirror *mirror, struct source *source, const char *location,
			struct error *err)
{
	auto_free char *path = path_join(mirror->folder, location);
	auto_free char *product = path_parent(location);
	auto_free char *present = file_text(NULL, path);
	scoped(strbuf) text = {0};

	if (redist_document(source, location, &text, err) < 0 ||
	    (!text_is(present, text.data) && save_old_file(mirror, location, err) < 0) ||
	    folder_make_parent(path, err) < 0 || file_replace(path, text.data, text.len, 0666, err) < 0)
		return -1;
	return write_index(mirror, product, err);
}

int mirror_add(struct mirror *mirror, const struct plan *plan, struct error *err)
{
	auto_free char *lock_path = path_join(mirror->folder, ".lock");
	auto_fd int lock = -1;

	if (folder_make(mirror->folder, err) < 0 ||
	    lock_acquire(lock_path, "mirror", mirror->context->reporter, &lock, err) < 0 ||
	    copy_archives(mirror, plan, err) < 0)
		return -1;
	/* Last, so that the mirror never offers a release before it has the archives. */
	vec_each (source, &mirror->context->sources) {
		scoped(strv) used = take(source->manifests_used);

		vec_each (location, &used)
			if (add_manifest(mirror, source, *location, err) < 0)
				return -1;
	}
	return 0;
}
