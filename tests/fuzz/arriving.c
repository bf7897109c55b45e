/* An archive that is unpacked while it arrives, before any hash has vouched for it. */
#include "base/folder.h"
#include "fuzz.h"
#include "unpack/unpack.h"

#include <sched.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

struct feeder {
	struct growing_file growing_file;
	struct bytes bytes;
	int fd;
	_Atomic bool is_read;
};

static bool is_awaited(struct growing_file *growing_file)
{
	pthread_mutex_lock(&growing_file->mutex);

	bool awaited = growing_file->awaited != GROWING_FILE_COMPLETE;

	pthread_mutex_unlock(&growing_file->mutex);
	return awaited;
}

/* Gives the reader a little more whenever it waits, so that it goes as far as it can on each part. */
static void *feed(void *context)
{
	struct feeder *feeder = context;

	for (size_t at = 0, len; (len = MIN(700, feeder->bytes.len - at)); at += len) {
		if (write(feeder->fd, feeder->bytes.data + at, len) != (ssize_t)len)
			abort();
		growing_file_set_size(&feeder->growing_file, (int64_t)(at + len));
		for (int i = 0; i < 50 && !feeder->is_read && !is_awaited(&feeder->growing_file); i++)
			sched_yield();
	}
	growing_file_set_size(&feeder->growing_file, GROWING_FILE_COMPLETE);
	return NULL;
}

FUZZ
{
	auto_fd int fd = memfd_create("archive", 0);
	scoped(staging) work = {mkdtemp(xstrdup("arriving-XXXXXX"))};
	scoped(unpack) unpack = {.fd = fd, .trusted = true, .pool = xz_pool_new((int)(len % 3))};
	struct feeder feeder = {.bytes = {text, len}, .fd = fd};
	pthread_t thread;

	vec_push(&unpack)->writer.folder = xstrdup(work.path);
	growing_file_init(&feeder.growing_file);
	unpack.watch = watch_begin(&feeder.growing_file);
	if (pthread_create(&thread, NULL, feed, &feeder) != 0)
		abort();
	if (unpack_archive(&unpack, err) == 0)
		vec_each (file, &unpack.items[0].writer.files)
			assert(listed_path_is_valid(file->path));
	feeder.is_read = true;
	pthread_join(thread, NULL);
	xz_pool_free(unpack.pool);
}
