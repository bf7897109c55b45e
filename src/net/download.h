/*
 * Downloads large files in parallel, with resuming and retries. A transfer that libcurl reports as successful
 * may still be wrong, so a file is done only when its size and SHA-256 match. An unfinished file is kept for
 * the next run. Once any bytes have arrived, retries continue for about a minute during an outage.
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
	struct growing_file *growing_file; /* borrowed; notified of every change to the file */
	enum download_state state;
	int64_t received;
	const char *shown; /* borrowed; `url` without secrets, for messages */
	int64_t announced; /* the size, or else what the server says; -1 until then */
};

struct downloader;

struct downloader *downloader_new(struct reporter *reporter);
/* Downloads start in the order in which they are added. */
void downloader_add(struct downloader *downloader, struct download *download);
/* Advances the downloads. Blocks for at most 50 ms if no data arrives. */
must_check int downloader_step(struct downloader *downloader, struct error *err);
/* Cancels unfinished downloads. */
void downloader_free(struct downloader *downloader);

/* Sets the error for a file whose size or hash is wrong, and describes what was received instead. */
int download_mismatch(int fd, const char *shown, int64_t size, const char *expected, const char *found,
		      struct error *err);
