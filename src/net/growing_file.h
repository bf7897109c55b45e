/*
 * A file that one thread downloads while others read it. Its contents are unverified until it is complete,
 * which means that its hash has been checked. A download may also restart and produce different contents;
 * every wait on a watch from before the restart then fails. So a reader that has successfully waited for
 * GROWING_FILE_COMPLETE knows that everything it read matches the hash.
 */
#pragma once

#include "base/error.h"

#include <pthread.h>

#define GROWING_FILE_COMPLETE INT64_MAX

struct growing_file {
	pthread_mutex_t mutex;
	pthread_cond_t changed;
	int64_t size;    /* or GROWING_FILE_COMPLETE */
	int64_t awaited; /* no reader needs waking below this size */
	int round;
	bool abandoned;
};

void growing_file_init(struct growing_file *growing_file);
/* A size smaller than the previous one means that the download has restarted. */
void growing_file_set_size(struct growing_file *growing_file, int64_t size);
/* Makes all waits fail, unless the file is complete. */
void growing_file_abandon(struct growing_file *growing_file);

/*
 * A reader's view of one download attempt. A zeroed struct stands for a file that was complete from the
 * start.
 */
struct watch {
	struct growing_file *growing_file;
	int round;
};

/* `growing_file` may be NULL. */
struct watch watch_begin(struct growing_file *growing_file);
/*
 * Waits until the file has `size` bytes or is complete. `arrived`, which may be NULL, receives its current
 * size.
 */
must_check int watch_wait(struct watch watch, int64_t size, int64_t *arrived, struct error *err);
/* Whether the download has started over since the watch began. */
bool watch_is_stale(struct watch watch);
