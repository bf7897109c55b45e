#include "net/curl_handle.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "base/text.h"

#include <pthread.h>
#include <sys/param.h>

/* Where distributions keep their certificates, for a libcurl that was built on another. */
static const char *const bundles[] = {OS_UNIX_TOP "/etc/ssl/certs/ca-certificates.crt",
				      OS_UNIX_TOP "/etc/pki/tls/certs/ca-bundle.crt",
				      OS_UNIX_TOP "/etc/ssl/ca-bundle.pem", OS_UNIX_TOP "/etc/ssl/cert.pem"};

/* Only the curl command reads these variables; the library does not. */
static const char *authority_file(void)
{
	const char *named = setting("CURL_CA_BUNDLE") ?: setting("SSL_CERT_FILE");

	for (size_t i = 0; !named && i < COUNT(bundles); i++)
		if (path_exists(bundles[i]))
			named = bundles[i];
	return named;
}

static long patience(void)
{
	int64_t seconds = 0;

	return text_to_count(setting("CUDAENV_TIMEOUT") ?: "", &seconds) && seconds
		       ? (long)MIN(seconds, 86400)
		       : 20;
}

static void init_library(void)
{
	curl_global_init(CURL_GLOBAL_DEFAULT);
}

/* Before libcurl 7.84 its set-up is not thread-safe, and curl_multi_init never performs it. */
CURLM *curl_handle_new_multi(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, init_library);
	return curl_multi_init();
}

void curl_handle_prepare(CURL *easy, const char *url)
{
	bool secure = text_after_nocase(url, "https:");

	curl_easy_setopt(easy, CURLOPT_URL, url);
#if CURL_AT_LEAST_VERSION(7, 85, 0)
	curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, secure ? "https" : "http,https");
#else
	curl_easy_setopt(easy, CURLOPT_PROTOCOLS, (long)(CURLPROTO_HTTPS | (secure ? 0 : CURLPROTO_HTTP)));
#endif
	curl_easy_setopt(easy, CURLOPT_FOLLOWLOCATION, 1L);
	curl_easy_setopt(easy, CURLOPT_MAXREDIRS, 10L);
	curl_easy_setopt(easy, CURLOPT_FAILONERROR, 1L);
	curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
	curl_easy_setopt(easy, CURLOPT_NETRC, (long)CURL_NETRC_OPTIONAL);
	curl_easy_setopt(easy, CURLOPT_USERAGENT, "cudaenv/" PACKAGE_VERSION);
	/* On a fast link, a larger buffer makes each step so long that finished files wait to be decoded. */
	curl_easy_setopt(easy, CURLOPT_BUFFERSIZE, 64L * 1024);
	curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT, patience());
	curl_easy_setopt(easy, CURLOPT_LOW_SPEED_LIMIT, 1L);
	curl_easy_setopt(easy, CURLOPT_LOW_SPEED_TIME, patience());
#if CURL_AT_LEAST_VERSION(7, 70, 0)
	/*
	 * Otherwise Windows would reject a company's own certificate authority when its revocation list is
	 * unreachable.
	 */
	curl_easy_setopt(easy, CURLOPT_SSL_OPTIONS, (long)CURLSSLOPT_REVOKE_BEST_EFFORT);
#endif
#if CURL_AT_LEAST_VERSION(7, 87, 0)
	curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);
#endif
	if (authority_file()) {
		curl_easy_setopt(easy, CURLOPT_CAINFO, authority_file());
		curl_easy_setopt(easy, CURLOPT_PROXY_CAINFO, authority_file());
	}
	if (setting("SSL_CERT_DIR")) {
		curl_easy_setopt(easy, CURLOPT_CAPATH, setting("SSL_CERT_DIR"));
		curl_easy_setopt(easy, CURLOPT_PROXY_CAPATH, setting("SSL_CERT_DIR"));
	}
}

static enum fault bad_status(long status, bool of_proxy, const char *shown, struct error *err)
{
	bool busy = status == 408 || status == 429 || status >= 500;
	enum error_kind kind = ERROR_FAILED;

	if (of_proxy || busy)
		kind = ERROR_UNREACHABLE;
	else if (status == 404 || status == 410)
		kind = ERROR_MISSING;
	else if (status == 401 || status == 403 || status == 407 || status == 451)
		kind = ERROR_REFUSED;
	error_of(err, kind, "cannot %s %s: the %s answered %ld", kind == ERROR_UNREACHABLE ? "reach" : "get",
		 shown, of_proxy || status == 407 ? "proxy" : "server", status);
	if (status == 407)
		error_hint(err, "the proxy requires a login: set https_proxy and http_proxy to "
				"http://USER:PASSWORD@PROXY:PORT");
	else if (status == 401)
		error_hint(err, "the server requires a login: put one in ~/.netrc, or in the source as "
				"https://USER:PASSWORD@HOST/PATH");
	else if (status == 403)
		error_hint(err,
			   "access was refused: check the source's password or token, and whether a proxy "
			   "or a firewall blocks it");
	return !busy ? FAULT_LASTING : of_proxy ? FAULT_NOBODY : FAULT_PASSING;
}

enum fault curl_handle_failure(CURL *easy, CURLcode code, const char *shown, struct error *err)
{
	long status = 0, tunnel = 0;

	curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &status);
	curl_easy_getinfo(easy, CURLINFO_HTTP_CONNECTCODE, &tunnel);
	if (tunnel >= 400 || code == CURLE_HTTP_RETURNED_ERROR)
		return bad_status(tunnel >= 400 ? tunnel : status, tunnel >= 400, shown, err);
	/* Use libcurl's fixed error strings, because its detailed ones may quote a proxy's password. */
	error_of(err, ERROR_UNREACHABLE, "cannot reach %s: %s", shown, curl_easy_strerror(code));
	switch ((int)code) {
	case CURLE_COULDNT_RESOLVE_HOST:
	case CURLE_COULDNT_RESOLVE_PROXY:
	case CURLE_COULDNT_CONNECT:
	case CURLE_OPERATION_TIMEDOUT:
	case CURLE_SSL_CONNECT_ERROR:
		return status ? FAULT_PASSING : FAULT_NOBODY;
	case CURLE_PARTIAL_FILE:
	case CURLE_GOT_NOTHING:
	case CURLE_RECV_ERROR:
	case CURLE_SEND_ERROR:
	case CURLE_HTTP2:
	case CURLE_HTTP2_STREAM:
		return FAULT_PASSING;
	case CURLE_UNSUPPORTED_PROTOCOL:
		error_set(err,
			  "cannot get %s: it redirects to a protocol that is not allowed, such as from HTTPS "
			  "to HTTP",
			  shown);
		break;
	/* libcurl has used both of these codes for a certificate failure; 7.62 merged them. */
	case 51:
	case 60:
	case CURLE_SSL_CACERT_BADFILE:
		error_set(err, "cannot get %s: its certificate is not trusted by %s", shown,
			  authority_file() ?: "this system");
		error_hint(err, "name your own certificate authority in CURL_CA_BUNDLE or SSL_CERT_FILE");
		break;
	default:
		error_set(err, "cannot get %s: %s", shown, curl_easy_strerror(code));
	}
	return FAULT_LASTING;
}

int curl_handle_outage_seconds(void)
{
	return 3 * (int)patience();
}

int64_t curl_handle_retry(CURL *easy, enum fault fault, bool patient, struct retry *retry)
{
	static const int attempts[] = {[FAULT_NOBODY] = 2, [FAULT_PASSING] = 6};
	curl_off_t asked = 0;

	if (!retry->failures++)
		retry->since = clock_ms();
	if (fault == FAULT_LASTING || clock_ms() - retry->since >= curl_handle_outage_seconds() * 1000L ||
	    (!patient && retry->failures >= attempts[fault]))
		return -1;
#if CURL_AT_LEAST_VERSION(7, 66, 0)
	curl_easy_getinfo(easy, CURLINFO_RETRY_AFTER, &asked);
#else
	(void)easy;
#endif
	return MAX(MIN(MAX(asked, 0), 30) * 1000, MIN(50 << MIN(retry->failures, 6), 2000));
}
