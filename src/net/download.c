#include "base/interrupt.h"
#include "net/transfer.h"

#include <unistd.h>

enum {
	AT_ONCE = 4,
	STEP_MS = 50
};

struct downloader {
	struct link link;
	VEC(struct transfer *);
};

struct downloader *downloader_new(struct reporter *reporter)
{
	struct downloader *downloader = xcalloc(1, sizeof(*downloader));

	downloader->link.reporter = reporter;
	return downloader;
}

void downloader_add(struct downloader *downloader, struct download *download)
{
	struct transfer *transfer = xmalloc(sizeof(*transfer));

	*transfer = (struct transfer){.link = &downloader->link, .download = download, .fd = -1};
	download->announced = download->size;
	*vec_push(downloader) = transfer;
	if (!downloader->link.multi)
		downloader->link.multi = curl_handle_new_multi();
}

static int start_due(struct downloader *downloader, int *active, struct error *err)
{
	vec_each (each, downloader) {
		struct transfer *transfer = *each;

		if (transfer->download->state == DOWNLOAD_QUEUED && *active < AT_ONCE &&
		    transfer_open(transfer, err) < 0)
			return -1;
		if (transfer->download->state != DOWNLOAD_RUNNING)
			continue;
		++*active;
		if (!transfer->easy && clock_ms() >= transfer->not_before)
			transfer_request(transfer);
	}
	return 0;
}

int downloader_step(struct downloader *downloader, struct error *err)
{
	int active = 0, running = 0, left;
	bool finished = false;

	if (start_due(downloader, &active, err) < 0)
		return -1;
	if (!active)
		return 0;
	curl_multi_perform(downloader->link.multi, &running);
	for (const CURLMsg *message; (message = curl_multi_info_read(downloader->link.multi, &left));
	     finished = true) {
		struct transfer *transfer;

		curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, (char **)&transfer);
		if (transfer_settle(transfer, message->data.result, err) < 0)
			return -1;
	}
	if (running && !finished)
		curl_multi_wait(downloader->link.multi, NULL, 0, STEP_MS, NULL);
	else if (!finished)
		usleep(10 * 1000);
	return 0;
}

void downloader_free(struct downloader *downloader)
{
	if (!downloader)
		return;
	vec_each (each, downloader) {
		transfer_clear(*each);
		free(*each);
	}
	if (downloader->link.multi)
		curl_multi_cleanup(downloader->link.multi);
	free(downloader->items);
	free(downloader);
}
