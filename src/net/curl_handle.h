/* One libcurl transfer with the options that cudaenv uses. Internal to src/net. */
#pragma once

#include "base/error.h"

#include <curl/curl.h>

/* Also initializes libcurl, so it comes before any other call to it. */
CURLM *curl_handle_new_multi(void);
/* Sets the address, the allowed protocols, time-outs and certificate authorities. */
void curl_handle_prepare(CURL *easy, const char *url);

enum fault {
	FAULT_LASTING,
	FAULT_NOBODY,  /* no server was reached */
	FAULT_PASSING, /* one was, and broke off or is busy */
};

/* Fills `err` from a failed transfer. */
enum fault curl_handle_failure(CURL *easy, CURLcode code, const char *shown, struct error *err);

/* Failures in a row. All zero is none. */
struct retry {
	int failures;
	int64_t since;
};

/* How long an outage is waited out. */
int curl_handle_outage_seconds(void);
/*
 * Counts a failure, and returns the milliseconds until the next attempt, or -1 to give up. That is soon,
 * since another source may be waiting, unless `patient`.
 */
int64_t curl_handle_retry(CURL *easy, enum fault fault, bool patient, struct retry *retry);
