/*
 * Large files, several at once, resumed and retried. libcurl's success proves little, so a file is
 * done only when its size and SHA-256 are right. An unfinished file stays for the next run.
 * Once any bytes have arrived, an outage is waited out for about a minute.
 */
#pragma once

#include "base/report.h"
#include "net/digest.h"
#include "net/growing_file.h"

enum download_state {
	DOWNLOAD_QUEUED,
	DOWNLOAD_RUNNING,
	DOWNLOAD_DONE,
	DOWNLOAD_FAILED,
};

struct download {
	const char *url, *path, *sha256;   /* borrowed */
	int64_t size;                      /* -1 if it is not known */
	struct growing_file *growing_file; /* borrowed; told of every change to the file */
	enum download_state state;
	int64_t received;
	const char *shown; /* borrowed; `url` without secrets, for messages */
	int64_t announced; /* the size, or else what the server says; -1 until then */
};

struct downloader;

struct downloader *downloader_new(struct reporter *reporter);
/* They start in the order in which they are added. */
void downloader_add(struct downloader *downloader, struct download *download);
/* Works for a moment, at most a twentieth of a second when nothing comes. */
must_check int downloader_step(struct downloader *downloader, struct error *err);
/* Abandons what is unfinished. */
void downloader_free(struct downloader *downloader);

/* The error for a file that is not the one that was promised; says what it is instead. */
int download_mismatch(int fd, const char *shown, int64_t size, const char *expected, const char *found,
		      struct error *err);
