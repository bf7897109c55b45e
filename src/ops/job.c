#include "ops/job.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "source/source.h"
#include "unpack/installed.h"

#include <unistd.h>

/* A smaller file is hashed too quickly to be worth a thread. */
#define LARGE MIB

struct stagings {
	VEC(struct staging);
	struct strv destinations;
};

static void stagings_clear(struct stagings *stagings)
{
	vec_each (staging, stagings)
		staging_clear(staging);
	strv_clear(&stagings->destinations);
	free(take(*stagings).items);
}

static bool was_hashed_for_plan(const struct job *job, int fd)
{
	struct timespec then = job->archive->hashed_at;
	struct stat now;

	return then.tv_sec && text_is(job->path, job->archive->url) && fstat(fd, &now) == 0 &&
	       now.st_ctim.tv_sec == then.tv_sec && now.st_ctim.tv_nsec == then.tv_nsec;
}

static int open_file(const struct job *job, int *fd, struct error *err)
{
	if (file_open(job->path, fd, &(int64_t){0}, err) == 0)
		return 0;
	return err->kind == ERROR_MISSING ? error_of(err, ERROR_MISSING, "the source lacks %s", job->path)
					  : -1;
}

/* A download is hashed as it arrives, and any other file here. */
static int check_hash(const struct job *job, int fd, struct error *err)
{
	scoped(digest) digest = {0};
	char found[SHA256_TEXT];

	if (job->url || was_hashed_for_plan(job, fd))
		return 0;
	if (digest_add_fd(&digest, fd, 0, job->path, err) < 0)
		return -1;
	digest_finish(&digest, found);
	if (!text_is(found, job->archive->sha256))
		return download_mismatch(fd, job->path, job->archive->size, job->archive->sha256, found, err);
	return 0;
}

int job_open_checked(const struct job *job, int *fd, struct error *err)
{
	for (;;) {
		struct watch watch = watch_begin(job->download.growing_file);

		if (watch_wait(watch, GROWING_FILE_COMPLETE, NULL, err) == 0)
			return open_file(job, fd, err) < 0 ? -1 : check_hash(job, *fd, err);
		if (!watch_is_stale(watch))
			return -1;
	}
}

static int add_part(struct unpack *unpack, struct stagings *stagings, const char *store,
		    const struct wanted_part *wanted, struct error *err)
{
	struct staging *staging = vec_push(stagings);
	char *destination = path_join(store, wanted->entry);

	strv_add_owned(&stagings->destinations, destination);
	if (staging_init(staging, staging_path(destination), err) < 0)
		return -1;
	*vec_push(unpack) = (struct part){
		.component = unpack->format == FORMAT_RUNFILE ? wanted->component->name : NULL,
		.is_static = wanted->is_static,
		.writer.folder = path_join(staging->path, "files"),
	};
	return 0;
}

/*
 * An archive with no static library gets an empty entry for them, so that a later --static need not fetch it.
 */
static int add_empty_static(const struct job *job, struct unpack *unpack, struct stagings *stagings,
			    const char *store, struct error *err)
{
	auto_free char *entry = store_entry_name(job->archive, job->cuda_major, true);

	if (unpack->has_static || unpack->format == FORMAT_RUNFILE || unpack->len != 1 ||
	    unpack->items[0].is_static || path_holds(store, entry))
		return 0;
	return add_part(unpack, stagings, store, &(struct wanted_part){job->archive, true, entry}, err);
}

static int publish(const struct unpack *unpack, struct stagings *stagings, const char *store,
		   struct error *err)
{
	for (size_t i = 0; i < stagings->len; i++)
		if (store_seal(stagings->items[i].path, &unpack->items[i].writer.files, &unpack->labels,
			       err) < 0)
			return -1;
	if (folder_sync_tree(store, err) < 0)
		return -1;
	/* In reverse order, so that the part that a second run looks for is published last. */
	for (size_t i = stagings->destinations.len; i--;)
		if (staging_commit(&stagings->items[i], stagings->destinations.items[i], err) < 0)
			return -1;
	return 0;
}

struct hashing {
	const struct job *job;
	int fd, result;
	struct error err;
};

static void *hash_in_thread(void *context)
{
	struct hashing *hashing = context;

	hashing->result = check_hash(hashing->job, hashing->fd, &hashing->err);
	return NULL;
}

static int unpack_failed(const struct job *job, struct error *err)
{
	return error_wrap(err, "cannot unpack %s", path_name(job->archive->location));
}

/*
 * A large file is hashed while it is unpacked, as a download is. Nothing is published before both are done.
 */
static int unpack_file(const struct job *job, struct unpack *unpack, struct error *err)
{
	auto_fd int fd = -1;
	pthread_t thread;

	if (open_file(job, &fd, err) < 0)
		return -1;
	unpack->fd = fd;

	struct hashing hashing = {job, fd};
	bool in_thread =
		job->archive->size >= LARGE && pthread_create(&thread, NULL, hash_in_thread, &hashing) == 0;

	if (!in_thread && check_hash(job, fd, err) < 0)
		return -1;

	int result = unpack_archive(unpack, err) < 0 ? unpack_failed(job, err) : 0;

	if (in_thread)
		pthread_join(thread, NULL);
	if (hashing.result < 0)
		*err = hashing.err;
	return hashing.result < 0 ? -1 : result;
}

/*
 * An environment's wheel is identified by a hash of its contents. One that a client has installed was checked
 * by the client.
 */
static int unpack_by_contents(const struct job *job, struct unpack *unpack, struct error *err)
{
	char contents[SHA256_TEXT];

	memcpy(contents, job->archive->sha256, SHA256_TEXT);
	if (source_has_file(job->archive) && installed_identify(job->path, contents, err) < 0)
		return -1;
	return installed_unpack(unpack, job->path, contents, err) < 0 ? unpack_failed(job, err) : 0;
}

static int run_once(const struct job *job, struct watch watch, const char *store, struct xz_pool *pool,
		    struct error *err)
{
	scoped(stagings) stagings = {0};
	scoped(unpack) unpack = {.format = job->archive->format,
				 .watch = watch,
				 .trusted = !component_is_local(job->archive),
				 .dense = job->dense,
				 .cuda_major = job->cuda_major,
				 .pool = pool};
	bool by_contents = job->is_installed || !source_has_file(job->archive);

	vec_each (wanted, job)
		if (add_part(&unpack, &stagings, store, wanted, err) < 0)
			return -1;
	if ((by_contents ? unpack_by_contents : unpack_file)(job, &unpack, err) < 0 ||
	    watch_wait(watch, GROWING_FILE_COMPLETE, NULL, err) < 0 ||
	    add_empty_static(job, &unpack, &stagings, store, err) < 0)
		return -1;
	return publish(&unpack, &stagings, store, err);
}

int job_run(const struct job *job, const char *store, struct xz_pool *pool, struct error *err)
{
	for (struct error ignored;;) {
		struct watch watch = watch_begin(job->download.growing_file);

		if (run_once(job, watch, store, pool, err) == 0)
			return job->url ? file_remove(job->path, err) : 0;
		if (err->errnum && err->kind != ERROR_MISSING)
			return -1;
		/*
		 * Only the hash shows whether the archive or the download is at fault. If the hash is wrong,
		 * the download reports it.
		 */
		if (watch_wait(watch, GROWING_FILE_COMPLETE, NULL, &ignored) == 0) {
			if (job->url && !err->errnum && err->kind != ERROR_INTERRUPTED)
				unlink(job->path);
			return -1;
		}
		if (!watch_is_stale(watch))
			return -1;
	}
}

void job_clear(struct job *job)
{
	vec_each (wanted, job)
		free(wanted->entry);
	free(job->title);
	free(job->url);
	free(job->shown);
	free(job->path);
	free(take(*job).items);
}
