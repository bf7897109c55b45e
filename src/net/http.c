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

/* Through a multi handle, whose wait is short enough for Ctrl-C. */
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

int http_get(struct http *http, const char *url, int64_t limit, struct strbuf *body, struct error *err)
{
	auto_free char *shown = url_redact(url);
	struct retry retry = {0};
	int64_t wait = 0;

	if (http->outage.kind == ERROR_UNREACHABLE) {
		*err = http->outage;
		return -1;
	}
	if (curl_handle_check_address(url, err) < 0)
		return -1;

	CURL *easy = curl_easy_init();

	if (!http->handle)
		http->handle = curl_multi_init();
	curl_handle_prepare(easy, url);
	curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, receive);

	struct document document = {body, limit};

	curl_easy_setopt(easy, CURLOPT_WRITEDATA, &document);
	for (;;) {
		strbuf_clear(body);
		strbuf_puts(body, "");

		CURLcode code = perform(http->handle, easy);

		http->has_answered |= code == CURLE_OK;
		if (code == CURLE_OK)
			wait = 0;
		else if (code == CURLE_WRITE_ERROR)
			wait = error_set(err, "%s is larger than the limit of %s", shown,
					 text_size(limit).text);
		else
			wait = after_failure(http, easy, curl_handle_failure(easy, code, url, err), &retry);
		if (wait <= 0)
			break;
		for (int64_t until = clock_ms() + wait; clock_ms() < until && !interrupt_signal();)
			usleep(20 * 1000);
	}
	curl_easy_cleanup(easy);
	if (wait < 0 && err->kind == ERROR_UNREACHABLE)
		http->outage = *err;
	return interrupt_check(err) < 0 ? -1 : (int)wait;
}

void http_clear(struct http *http)
{
	if (http->handle)
		curl_multi_cleanup(take(http->handle));
}
