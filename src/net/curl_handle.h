/* One libcurl transfer with the options that cudaenv uses. Internal to src/net. */
#pragma once

#include "base/error.h"

#include <curl/curl.h>

/* Also initializes libcurl, so call it before any other libcurl function. */
CURLM *curl_handle_new_multi(void);
/* Sets the address, the allowed protocols, time-outs and certificate authorities. */
void curl_handle_prepare(CURL *easy, const char *url);

enum fault {
	FAULT_LASTING,
	FAULT_NOBODY,  /* no server was reached */
	FAULT_PASSING, /* a server was reached, but disconnected or is busy */
};

/* Fills `err` from a failed transfer. */
enum fault curl_handle_failure(CURL *easy, CURLcode code, const char *shown, struct error *err);

/* Counts consecutive failures. A zeroed struct means none. */
struct retry {
	int failures;
	int64_t since;
};

/* How many seconds to keep retrying during an outage. */
int curl_handle_outage_seconds(void);
/*
 * Counts a failure, and returns the milliseconds until the next attempt, or -1 to give up. Unless `patient`
 * is set, it gives up early, because another source may work.
 */
int64_t curl_handle_retry(CURL *easy, enum fault fault, bool patient, struct retry *retry);
