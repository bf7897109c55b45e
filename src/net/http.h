/* Fetches small documents over HTTP and HTTPS. */
#pragma once

#include "base/error.h"
#include "base/strbuf.h"
#include "base/url.h"

/* Keeps connections open between requests. A zeroed struct is ready for use. */
struct http {
	void *handle;
	bool has_answered;
	struct error outage; /* set after giving up on the server, so later requests fail at once */
};

/*
 * ERROR_MISSING for 404 and 410; ERROR_REFUSED for 401, 403, 407 and 451; ERROR_UNREACHABLE if no server
 * answered, or it stayed busy or broken through a few seconds of retries.
 */
must_check int http_get(struct http *http, const char *base, const char *path, int64_t limit,
			struct strbuf *body, struct error *err);
/* Succeeds if the server has the file, without downloading it. The errors are those of http_get. */
must_check int http_probe(struct http *http, const char *base, const char *path, struct error *err);
void http_clear(struct http *http);
