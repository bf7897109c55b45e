/* A folder of .whl files, as `pip download` leaves it. Needs no Python. */
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "net/digest.h"
#include "source/wheel_index.h"
#include "unpack/zip_member.h"

#include <pthread.h>

static int list(struct wheel_index *wheel_index, const struct strv *names, struct error *err)
{
	scoped(strv) files = {0};

	(void)names;
	if (folder_list(wheel_index->shown, &files, err) < 0)
		return -1;
	vec_each (file, &files) {
		struct wheel *wheel = wheel_index_add_file(wheel_index, *file);

		if (wheel)
			wheel->path = path_join(wheel_index->shown, *file);
	}
	return 0;
}

static int read_metadata(int fd, struct wheel *wheel, struct error *err)
{
	scoped(zip_index) index = {0};
	scoped(zip_member) member = {0};
	struct bytes text;

	if (zip_index_read(fd, wheel->size, &index, err) < 0)
		return -1;
	vec_each (entry, &index) {
		if (!text_ends(entry->name, ".dist-info/METADATA"))
			continue;
		if (zip_member_open(&member, fd, entry, err) < 0 ||
		    stream_peek(&member.stream, MIB, &text, err) < 0)
			return -1;
		wheel_read_metadata(wheel, text.data);
		return 0;
	}
	return error_set(err, "it has no METADATA");
}

static int read_wheel(struct wheel *wheel, struct error *err)
{
	scoped(digest) digest = {0};
	auto_fd int fd = -1;
	struct stat status;

	if (file_open(wheel->path, &fd, &wheel->size, err) < 0)
		return -1;
	if (fstat(fd, &status) == 0)
		wheel->hashed_at = status.st_ctim;
	if (read_metadata(fd, wheel, err) < 0)
		return error_wrap(err, "cannot use '%s'", wheel->path);
	if (digest_add_fd(&digest, fd, 0, wheel->path, err) < 0)
		return -1;
	digest_finish(&digest, wheel->sha256);
	return 0;
}

struct reading {
	struct wheel *wheel;
	pthread_t thread;
	bool in_thread;
	int result;
	struct error err;
};

static void *read_in_thread(void *context)
{
	struct reading *reading = context;

	reading->result = read_wheel(reading->wheel, &reading->err);
	return NULL;
}

/* Hashes them all in parallel, since a toolkit's wheels add up to a gigabyte. */
static int read_details(struct wheel_index *wheel_index, const struct picked_wheels *wheels,
			struct error *err)
{
	auto_free struct reading *readings = xcalloc(wheels->len + 1, sizeof(*readings));
	int result = 0;

	(void)wheel_index;
	for (size_t i = 0; i < wheels->len; i++) {
		readings[i].wheel = wheels->items[i];
		readings[i].in_thread =
			!pthread_create(&readings[i].thread, NULL, read_in_thread, &readings[i]);
		if (!readings[i].in_thread)
			read_in_thread(&readings[i]);
	}
	for (size_t i = wheels->len; i--;) {
		if (readings[i].in_thread)
			pthread_join(readings[i].thread, NULL);
		if (readings[i].result < 0) {
			*err = readings[i].err;
			result = -1;
		}
	}
	return result;
}

const struct wheel_index_kind folder_index = {.list = list, .read_details = read_details};
