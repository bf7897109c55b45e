/*
 * A file that one thread downloads while others read it.
 *
 * Its bytes prove nothing until it is whole, which means that its hash is right. A download may also
 * start over, after which the file holds other bytes: every wait of an earlier watch then fails. So
 * whoever has waited for GROWING_FILE_COMPLETE knows that all it has read was what the hash promises.
 */
#pragma once

#include "base/error.h"

#include <pthread.h>

#define GROWING_FILE_COMPLETE INT64_MAX

struct growing_file {
	pthread_mutex_t mutex;
	pthread_cond_t changed;
	int64_t size;    /* or GROWING_FILE_COMPLETE */
	int64_t awaited; /* below this size, nobody needs waking */
	int round;
	bool abandoned;
};

void growing_file_init(struct growing_file *growing_file);
/* A smaller size than before starts a new round. */
void growing_file_set_size(struct growing_file *growing_file, int64_t size);
/* Ends all waits, unless the file is whole. */
void growing_file_abandon(struct growing_file *growing_file);

/* A reader's view of one round. All zero is a file that was whole from the start. */
struct watch {
	struct growing_file *growing_file;
	int round;
};

/* `arrival` may be NULL. */
struct watch watch_begin(struct growing_file *growing_file);
/* Waits until the file has `size` bytes or is whole. `arrived`, which may be NULL, gets what it has. */
must_check int watch_wait(struct watch watch, int64_t size, int64_t *arrived, struct error *err);
/* Whether the download has started over since the watch began. */
bool watch_is_stale(struct watch watch);
