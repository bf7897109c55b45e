/* The requests and the file of one download. Internal to the downloader. */
#pragma once

#include "net/curl_handle.h"
#include "net/download.h"

/* What all transfers of a downloader share. */
struct link {
	CURLM *multi;
	struct reporter *reporter;
	bool has_received;
	bool in_outage; /* an outage has been reported */
};

struct transfer {
	struct link *link;
	struct download *download;
	struct digest digest; /* of the `received` bytes in the file */
	int fd;
	CURL *easy;
	struct retry retry; /* failures since the last attempt that made progress */
	int64_t furthest;
	int64_t not_before;  /* the earliest time of the next attempt */
	int64_t range_start; /* of the answer's Content-Range; -1 without one */
	bool answered;       /* this attempt's HTTP status has been checked */
	bool pieced;         /* the file holds bytes from more than one response */
	int restarts;        /* after a wrong hash */
	bool bad_range, failed;
	struct error failure;
};

/* Resumes from what an earlier run has left, which may be the whole file. */
must_check int transfer_open(struct transfer *transfer, struct error *err);
/* Requests the rest of the file. The request's private pointer is the transfer. */
void transfer_request(struct transfer *transfer);
/* Handles a finished request: the download is done, has failed, or needs another request. */
must_check int transfer_settle(struct transfer *transfer, CURLcode code, struct error *err);
void transfer_clear(struct transfer *transfer);
