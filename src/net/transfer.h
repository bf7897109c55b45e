/* One download's requests and file. For the downloader. */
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
	struct retry retry; /* since the last that got further than any before */
	int64_t furthest;
	int64_t not_before;  /* of the next attempt */
	int64_t range_start; /* of the answer's Content-Range; -1 without one */
	bool answered;       /* this attempt's status has been looked at */
	bool pieced;         /* the file holds bytes of more than one answer */
	int restarts;        /* after a wrong hash */
	bool bad_range, failed;
	struct error failure;
};

/* Resumes from what an earlier run has left, which may be the whole file. */
must_check int transfer_open(struct transfer *transfer, struct error *err);
/* Asks for the rest. The request's private pointer is the transfer. */
void transfer_request(struct transfer *transfer);
/* Ends a request: the download is done, has failed, or needs another. */
must_check int transfer_settle(struct transfer *transfer, CURLcode code, struct error *err);
void transfer_clear(struct transfer *transfer);
