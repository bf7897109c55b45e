/* A job downloads one archive and unpacks it into the store. Used by the fetch pipeline. */
#pragma once

#include "net/download.h"
#include "store/store.h"

struct wanted_part {
	const struct component *component;
	bool is_static;
	char *entry; /* its name in the store */
};

struct job {
	const struct component *archive;
	VEC(struct wanted_part);
	char *title;       /* for progress, where the component's name would mislead; may be NULL */
	char *url;         /* NULL if the file is on this machine already */
	char *shown;       /* `url` without secrets */
	char *path;        /* of the file */
	bool awaited;      /* a client has yet to download the file, which sets `path` */
	bool is_installed; /* see struct client_file */
	struct download download;
	bool dense;
	int cuda_major;
};

/* Opens the job's file once it is complete, and its size and hash are right. */
must_check int job_open_checked(const struct job *job, int *fd, struct error *err);
/*
 * Unpacks the archive's wanted parts into staging folders, even while it is still being downloaded, and
 * publishes them once its hash is right. Safe in several threads at once.
 */
must_check int job_run(const struct job *job, const char *store, struct xz_pool *pool, struct error *err);
void job_clear(struct job *job);
