/* One libcurl transfer as cudaenv wants it. For src/net alone. */
#pragma once

#include "base/error.h"

#include <curl/curl.h>

enum {
	EASY_ATTEMPTS = 8
};

/* Sets the address, the allowed protocols, time-outs and certificate authorities. */
void easy_prepare(CURL *easy, const char *url);
/* Fills `err` from a failed transfer. Returns how long to wait before attempt + 1, or -1 to give up. */
int64_t easy_failure(CURL *easy, CURLcode code, const char *url, int attempt, struct error *err);
