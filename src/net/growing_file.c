#include "net/growing_file.h"

#include <sys/param.h>

void growing_file_init(struct growing_file *growing_file)
{
	*growing_file = (struct growing_file){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
}

void growing_file_set_size(struct growing_file *growing_file, int64_t size)
{
	pthread_mutex_lock(&growing_file->mutex);
	growing_file->round += size < growing_file->size;
	if (size < growing_file->size || size >= growing_file->awaited) {
		growing_file->awaited = GROWING_FILE_COMPLETE;
		pthread_cond_broadcast(&growing_file->changed);
	}
	growing_file->size = size;
	pthread_mutex_unlock(&growing_file->mutex);
}

void growing_file_abandon(struct growing_file *growing_file)
{
	pthread_mutex_lock(&growing_file->mutex);
	growing_file->abandoned = growing_file->size != GROWING_FILE_COMPLETE;
	pthread_cond_broadcast(&growing_file->changed);
	pthread_mutex_unlock(&growing_file->mutex);
}

struct watch watch_begin(struct growing_file *growing_file)
{
	struct watch watch = {growing_file};

	if (growing_file) {
		pthread_mutex_lock(&growing_file->mutex);
		watch.round = growing_file->round;
		pthread_mutex_unlock(&growing_file->mutex);
	}
	return watch;
}

int watch_wait(struct watch watch, int64_t size, int64_t *arrived, struct error *err)
{
	struct growing_file *growing_file = watch.growing_file;
	int64_t has = GROWING_FILE_COMPLETE;

	if (growing_file) {
		pthread_mutex_lock(&growing_file->mutex);
		while ((has = growing_file->abandoned || growing_file->round != watch.round
				      ? -1
				      : growing_file->size) >= 0 &&
		       has < size) {
			growing_file->awaited = MIN(growing_file->awaited, size);
			pthread_cond_wait(&growing_file->changed, &growing_file->mutex);
		}
		pthread_mutex_unlock(&growing_file->mutex);
	}
	if (arrived)
		*arrived = has;
	return has < 0 ? error_of(err, ERROR_INTERRUPTED, "its download did not finish") : 0;
}

bool watch_is_stale(struct watch watch)
{
	return watch_begin(watch.growing_file).round != watch.round;
}
