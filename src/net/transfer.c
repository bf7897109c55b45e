#include "net/transfer.h"
#include "base/file.h"
#include "base/interrupt.h"
#include "base/text.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#define SIZE_LIMIT (MIB * 1024 * 16)

int download_mismatch(int fd, const char *shown, int64_t size, const char *expected, const char *found,
		      struct error *err)
{
	char head[256] = "";
	struct stat info = {0};

	if (fstat(fd, &info) == 0 && pread(fd, head, sizeof(head) - 1, 0) > 0 &&
	    (strcasestr(head, "<html") || strcasestr(head, "<!doctype"))) {
		error_of(err, ERROR_REFUSED, "%s is an HTML page, not the archive", shown);
		return error_hint(err, "a proxy or a login page may be intercepting the download");
	}
	if (size >= 0 && info.st_size != size)
		return error_of(err, ERROR_CORRUPT, "%s is %s: it has %" PRId64 " bytes, not %" PRId64, shown,
				info.st_size < size ? "truncated" : "too long", (int64_t)info.st_size, size);
	error_of(err, ERROR_CORRUPT, "%s has the wrong SHA-256 checksum: %s, not %s", shown, found, expected);
	return error_hint(err, "the file does not match the source's listing, so it was discarded");
}

static int rewind_file(struct transfer *transfer, struct error *err)
{
	digest_clear(&transfer->digest);
	transfer->download->received = 0;
	transfer->pieced = false;
	growing_file_set_size(transfer->download->growing_file, 0);
	return ftruncate(transfer->fd, 0) < 0
		       ? error_from_errno(err, "cannot write '%s'", transfer->download->path)
		       : 0;
}

static size_t receive_header(char *line, size_t size, size_t count, void *context)
{
	struct transfer *transfer = context;
	auto_free char *text = xstrndup(line, size * count);
	const char *range = text_after_nocase(text, "content-range:");

	if (text_after(text, "HTTP/"))
		transfer->range_start = -1;
	else if (range)
		transfer->range_start = strtoll(range + strcspn(range, "0123456789"), NULL, 10);
	return size * count;
}

/* Appends only a 206 response at the right offset. Any other response is the whole file. */
static int accept_answer(struct transfer *transfer, struct error *err)
{
	struct download *download = transfer->download;
	curl_off_t length = -1;
	long status = 0;

	transfer->answered = true;
	curl_easy_getinfo(transfer->easy, CURLINFO_RESPONSE_CODE, &status);
	curl_easy_getinfo(transfer->easy, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &length);
	transfer->bad_range = status == 206 && transfer->range_start != download->received;
	if (status == 206 && !transfer->bad_range)
		transfer->pieced = download->received > 0;
	else if (rewind_file(transfer, err) < 0)
		return -1;
	if (download->size < 0 && length >= 0)
		download->announced = download->received + length;
	return 0;
}

static int store_bytes(struct transfer *transfer, const char *data, size_t len, struct error *err)
{
	struct download *download = transfer->download;

	if (!transfer->answered && accept_answer(transfer, err) < 0)
		return -1;
	if (transfer->bad_range)
		return 0;
	if (fd_write(transfer->fd, data, len, download->path, err) < 0)
		return -1;
	digest_add(&transfer->digest, data, len);
	download->received += (int64_t)len;
	growing_file_set_size(download->growing_file, download->received);
	transfer->link->has_received = true;
	transfer->link->in_outage &= !transfer->retry.failures;
	return 0;
}

static bool is_overlong(const struct download *download)
{
	return download->received > (download->size < 0 ? SIZE_LIMIT : download->size);
}

static size_t receive(char *data, size_t size, size_t count, void *context)
{
	struct transfer *transfer = context;

	transfer->failed = store_bytes(transfer, data, size * count, &transfer->failure) < 0;
	return transfer->failed || transfer->bad_range || is_overlong(transfer->download) ? 0 : size * count;
}

/*
 * Checks a finished file. After a wrong hash it is downloaded again from the start: twice if it was resumed.
 */
static int conclude(struct transfer *transfer, struct error *err)
{
	struct download *download = transfer->download;
	char found[SHA256_TEXT];

	digest_finish(&transfer->digest, found);
	if (text_is(found, download->sha256) &&
	    (download->size < 0 || download->received == download->size)) {
		if (fd_close(&transfer->fd, download->path, err) < 0)
			return -1;
		download->state = DOWNLOAD_DONE;
		growing_file_set_size(download->growing_file, GROWING_FILE_COMPLETE);
		return 0;
	}
	if (transfer->restarts++ <= transfer->pieced) {
		transfer->furthest = 0;
		return rewind_file(transfer, err);
	}
	download_mismatch(transfer->fd, download->shown, download->size, download->sha256, found, err);
	unlink(download->path);
	return -1;
}

int transfer_open(struct transfer *transfer, struct error *err)
{
	struct download *download = transfer->download;

	transfer->fd = open(download->path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
	if (transfer->fd < 0)
		return error_from_errno(err, "cannot create '%s'", download->path);
	download->state = DOWNLOAD_RUNNING;
	transfer->furthest = download->received = lseek(transfer->fd, 0, SEEK_END);
	transfer->pieced = download->received > 0;
	if (digest_add_fd(&transfer->digest, transfer->fd, 0, download->path, err) < 0)
		return -1;
	growing_file_set_size(download->growing_file, download->received);
	return download->size > 0 && download->received >= download->size ? conclude(transfer, err) : 0;
}

void transfer_request(struct transfer *transfer)
{
	auto_free char *range = xasprintf("%" PRId64 "-", transfer->download->received);
	CURL *easy = transfer->easy = curl_easy_init();

	transfer->answered = transfer->bad_range = false;
	curl_handle_prepare(easy, transfer->download->url);
	curl_easy_setopt(easy, CURLOPT_RANGE, transfer->download->received ? range : NULL);
	curl_easy_setopt(easy, CURLOPT_PRIVATE, transfer);
	curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, receive);
	curl_easy_setopt(easy, CURLOPT_WRITEDATA, transfer);
	curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, receive_header);
	curl_easy_setopt(easy, CURLOPT_HEADERDATA, transfer);
	curl_multi_add_handle(transfer->link->multi, easy);
}

static int retry_later(struct transfer *transfer, CURLcode code, struct error *err)
{
	struct link *link = transfer->link;
	enum fault fault = curl_handle_failure(transfer->easy, code, transfer->download->shown, err);
	int64_t wait = curl_handle_retry(transfer->easy, fault, link->has_received, &transfer->retry);

	if (wait < 0)
		return -1;
	/* A single broken connection is retried silently. */
	if (link->has_received && transfer->retry.failures == 2 && !link->in_outage) {
		report(link->reporter, "%s; trying again for up to %d seconds", err->message,
		       curl_handle_outage_seconds());
		link->in_outage = true;
	}
	transfer->not_before = clock_ms() + wait;
	return 0;
}

static int judge(struct transfer *transfer, CURLcode code, struct error *err)
{
	struct download *download = transfer->download;
	bool advanced = download->received > transfer->furthest;
	long status = 0;

	curl_easy_getinfo(transfer->easy, CURLINFO_RESPONSE_CODE, &status);
	if (advanced) {
		transfer->furthest = download->received;
		transfer->retry = (struct retry){0};
	}
	if (transfer->failed) {
		*err = transfer->failure;
		return -1;
	}
	/* A short 206 is continued; a 416 may mean that a file of unknown size was whole already. */
	if (code == CURLE_OK && status == 206 && advanced && download->received < download->size)
		return 0;
	if (code == CURLE_OK || is_overlong(download) || (status == 416 && download->received))
		return conclude(transfer, err);
	return retry_later(transfer, transfer->bad_range ? CURLE_PARTIAL_FILE : code, err);
}

static void hang_up(struct transfer *transfer)
{
	if (!transfer->easy)
		return;
	curl_multi_remove_handle(transfer->link->multi, transfer->easy);
	curl_easy_cleanup(take(transfer->easy));
}

int transfer_settle(struct transfer *transfer, CURLcode code, struct error *err)
{
	int result = judge(transfer, code, err);

	hang_up(transfer);
	if (result < 0)
		transfer->download->state = DOWNLOAD_FAILED;
	return result;
}

void transfer_clear(struct transfer *transfer)
{
	hang_up(transfer);
	growing_file_abandon(transfer->download->growing_file);
	if (transfer->fd >= 0 && !transfer->download->received)
		unlink(transfer->download->path);
	cleanup_fd(&transfer->fd);
	digest_clear(&transfer->digest);
}
