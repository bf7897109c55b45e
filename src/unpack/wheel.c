/* Python wheels of NVIDIA's libraries. All members are checked and listed first, and then written in
 * parallel. */
#include "unpack/members.h"
#include "unpack/naming.h"
#include "unpack/sniff.h"
#include "unpack/zip_member.h"

#include <sys/param.h>
#include <unistd.h>

/* A smaller member is not worth a thread. */
#define LARGE (4 * MIB)

struct task {
	const struct zip_entry *entry;
	struct writer *writer;
	size_t number; /* in the writer's listing */
};

struct tasks {
	VEC(struct task);
	int fd;
	pthread_mutex_t mutex; /* guards what follows */
	size_t next;
	bool failed;
	struct error failure;
};

static void tasks_clear(struct tasks *tasks)
{
	free(take(tasks->items));
}

static void place_member(const char *name, struct place *place)
{
	place->path = naming_wheel(name);
}

static int add_task(struct unpack *unpack, const struct zip_entry *entry, struct tasks *tasks,
		    struct error *err)
{
	const struct member member = {.type = MEMBER_FILE, .name = entry->name, .size = entry->size};
	auto_free char *name = NULL;
	scoped(place) place = {0};

	if (members_admit(unpack, &member, &name, err) < 0)
		return -1;

	struct writer *writer = members_writer(unpack, &(struct walk){.place = place_member}, name, &place);

	if (!writer || text_ends(entry->name, "/"))
		return 0;
	*vec_push(tasks) = (struct task){entry, writer, writer->files.len};
	return writer_reserve(writer, place.path, entry->executable, err);
}

static void *work(void *context)
{
	struct tasks *tasks = context;
	scoped(zip_member) member = {0};
	struct error err;

	pthread_mutex_lock(&tasks->mutex);
	while (!tasks->failed && tasks->next < tasks->len) {
		const struct task *task = &tasks->items[tasks->next++];

		pthread_mutex_unlock(&tasks->mutex);

		bool failed = zip_member_open(&member, tasks->fd, task->entry, &err) < 0 ||
			      writer_fill(task->writer, task->number, &member.stream, &err) < 0;

		pthread_mutex_lock(&tasks->mutex);
		if (failed && !tasks->failed)
			tasks->failure = err;
		tasks->failed |= failed;
	}
	pthread_mutex_unlock(&tasks->mutex);
	return NULL;
}

static int larger_first(const void *one, const void *other)
{
	int64_t a = ((const struct task *)one)->entry->size, b = ((const struct task *)other)->entry->size;

	return (a < b) - (a > b);
}

static int run_tasks(struct tasks *tasks, size_t threads, struct error *err)
{
	auto_free pthread_t *helpers = xcalloc(threads, sizeof(*helpers));
	size_t started = 0;

	vec_sort(tasks, larger_first);
	while (started + 1 < MIN(threads, tasks->len) && tasks->items[started].entry->size >= LARGE &&
	       pthread_create(&helpers[started], NULL, work, tasks) == 0)
		started++;
	work(tasks);
	while (started)
		pthread_join(helpers[--started], NULL);
	if (tasks->failed)
		*err = tasks->failure;
	return tasks->failed ? -1 : 0;
}

int unpack_wheel(struct unpack *unpack, struct stream *file, struct error *err)
{
	scoped(zip_index) index = {0};
	scoped(tasks) tasks = {.fd = unpack->fd, .mutex = PTHREAD_MUTEX_INITIALIZER};
	struct bytes head;

	if (watch_wait(unpack->watch, GROWING_FILE_COMPLETE, NULL, err) < 0 ||
	    stream_peek(file, SNIFF_BYTES, &head, err) < 0)
		return -1;
	if (sniff_kind(head) != KIND_ZIP)
		return error_set(err, "it is %s, not a wheel", sniff_description(head));
	if (zip_index_read(unpack->fd, lseek(unpack->fd, 0, SEEK_END), &index, err) < 0)
		return -1;
	vec_each (entry, &index)
		if (add_task(unpack, entry, &tasks, err) < 0)
			return -1;
	return run_tasks(&tasks, (size_t)xz_pool_threads(unpack->pool), err);
}
