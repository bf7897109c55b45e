#include "net/http.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "net/curl_handle.h"

#include <unistd.h>

struct document {
	struct strbuf *body;
	int64_t limit;
};

static size_t receive(char *data, size_t size, size_t count, void *context)
{
	struct document *document = context;

	if ((int64_t)(document->body->len + size * count) > document->limit)
		return 0;
	strbuf_add(document->body, data, size * count);
	return size * count;
}

/* Uses a multi handle, whose waits are short enough to react to Ctrl-C. */
static CURLcode perform(CURLM *multi, CURL *easy)
{
	CURLcode code = CURLE_ABORTED_BY_CALLBACK;
	int running = 1, left;

	curl_multi_add_handle(multi, easy);
	while (!interrupt_signal() && curl_multi_perform(multi, &running) == CURLM_OK && running)
		curl_multi_wait(multi, NULL, 0, 50, NULL);

	const CURLMsg *message = curl_multi_info_read(multi, &left);

	if (message)
		code = message->data.result;
	curl_multi_remove_handle(multi, easy);
	return code;
}

/* A server that has answered before is likely to be back soon. */
static int64_t after_failure(const struct http *http, CURL *easy, enum fault fault, struct retry *retry)
{
	return curl_handle_retry(easy, fault == FAULT_NOBODY && http->has_answered ? FAULT_PASSING : fault,
				 false, retry);
}

/* Stops as soon as the body is longer than the limit, and then returns 1. */
static int request(struct http *http, const char *base, const char *path, int64_t limit, struct strbuf *body,
		   struct error *err)
{
	auto_free char *url = url_join(base, path);
	auto_free char *shown = url_shown(base, path);
	CURLcode code;
	struct retry retry = {0};
	int64_t wait = 0;

	if (http->outage.kind == ERROR_UNREACHABLE) {
		*err = http->outage;
		return -1;
	}
	if (!http->handle)
		http->handle = curl_handle_new_multi();

	CURL *easy = curl_easy_init();

	curl_handle_prepare(easy, url);
	curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, receive);

	struct document document = {body, limit};

	curl_easy_setopt(easy, CURLOPT_WRITEDATA, &document);
	for (;;) {
		strbuf_clear(body);
		strbuf_puts(body, "");
		code = perform(http->handle, easy);

		bool answered = code == CURLE_OK || code == CURLE_WRITE_ERROR;

		http->has_answered |= answered;
		wait = answered ? 0
				: after_failure(http, easy, curl_handle_failure(easy, code, shown, err),
						&retry);
		if (wait <= 0)
			break;
		for (int64_t until = clock_ms() + wait; clock_ms() < until && !interrupt_signal();)
			usleep(20 * 1000);
	}
	curl_easy_cleanup(easy);
	if (wait < 0 && err->kind == ERROR_UNREACHABLE)
		http->outage = *err;
	return interrupt_check(err) < 0 || wait < 0 ? -1 : code == CURLE_WRITE_ERROR;
}

int http_get(struct http *http, const char *base, const char *path, int64_t limit, struct strbuf *body,
	     struct error *err)
{
	auto_free char *shown = url_shown(base, path);
	int result = request(http, base, path, limit, body, err);

	return result > 0 ? error_set(err, "%s is larger than the limit of %s", shown, text_size(limit).text)
			  : result;
}

/* Uses GET, because URLs that are signed for GET refuse HEAD. */
int http_probe(struct http *http, const char *base, const char *path, struct error *err)
{
	scoped(strbuf) body = {0};

	return request(http, base, path, 0, &body, err) < 0 ? -1 : 0;
}

void http_clear(struct http *http)
{
	if (http->handle)
		curl_multi_cleanup(take(http->handle));
}
