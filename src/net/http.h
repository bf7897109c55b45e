/* Small documents over HTTP and HTTPS, and the settings that every transfer shares. */
#pragma once

#include "base/error.h"
#include "base/strbuf.h"

bool url_is_remote(const char *address);
/* The address without user and password: the only form that is ever shown or stored. */
char *url_redact(const char *address);

/* Keeps connections open between requests. All zero is ready for use. */
struct http {
	void *handle;
};

/* ERROR_MISSING for 403, 404 and 410; ERROR_UNREACHABLE if no server answered. Passing faults are retried. */
must_check int http_get(struct http *http, const char *url, int64_t limit, struct strbuf *body,
			struct error *err);
void http_release(struct http *http);
