#include "net/easy.h"
#include "base/path.h"
#include "base/text.h"
#include "net/http.h"

#include <sys/param.h>

/* Where distributions keep their certificates, for a libcurl that was built on another. */
static const char *const bundles[] = {"/etc/ssl/certs/ca-certificates.crt",
				      "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem",
				      "/etc/ssl/cert.pem"};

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

void easy_prepare(CURL *easy, const char *url)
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
	/* On a fast link a larger one makes each turn so long that finished files wait to be decoded. */
	curl_easy_setopt(easy, CURLOPT_BUFFERSIZE, 64L * 1024);
	curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT, patience());
	curl_easy_setopt(easy, CURLOPT_LOW_SPEED_LIMIT, 1L);
	curl_easy_setopt(easy, CURLOPT_LOW_SPEED_TIME, patience());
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

static int64_t backoff(CURL *easy, int attempt)
{
	curl_off_t asked = 0;

#if CURL_AT_LEAST_VERSION(7, 66, 0)
	curl_easy_getinfo(easy, CURLINFO_RETRY_AFTER, &asked);
#endif
	return attempt >= EASY_ATTEMPTS ? -1 : MAX(MIN(MAX(asked, 0), 30) * 1000, MIN(50 << attempt, 2000));
}

static int64_t refusal(CURL *easy, const char *shown, int attempt, struct error *err)
{
	long status = 0;

	curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &status);
	error_of(err, status == 403 || status == 404 || status == 410 ? ERROR_MISSING : ERROR_FAILED,
		 "cannot get %s: the server answered %ld", shown, status);
	return status == 408 || status == 429 || (status >= 500 && status <= 504) ? backoff(easy, attempt)
										  : -1;
}

int64_t easy_failure(CURL *easy, CURLcode code, const char *url, int attempt, struct error *err)
{
	auto_free char *shown = url_redact(url);
	long status = 0, tunnel = 0;

	curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &status);
	curl_easy_getinfo(easy, CURLINFO_HTTP_CONNECTCODE, &tunnel);
	if (tunnel >= 400)
		return error_of(err, ERROR_UNREACHABLE, "cannot reach %s: the proxy answered %ld", shown,
				tunnel);
	/* libcurl's fixed phrases, since its detailed ones may quote a proxy's password. */
	error_set(err, "cannot get %s: %s", shown, curl_easy_strerror(code));
	switch (code) {
	case CURLE_HTTP_RETURNED_ERROR:
		return refusal(easy, shown, attempt, err);
	case CURLE_UNSUPPORTED_PROTOCOL:
		return error_set(err,
				 "cannot get %s: it redirects to a protocol that is not allowed, such as "
				 "from HTTPS to HTTP",
				 shown);
	case CURLE_PEER_FAILED_VERIFICATION:
	case CURLE_SSL_CACERT_BADFILE:
		error_set(err, "cannot get %s: its certificate is not trusted by %s", shown,
			  authority_file() ?: "this system");
		return error_hint(err,
				  "name your own certificate authority in CURL_CA_BUNDLE or SSL_CERT_FILE");
	case CURLE_COULDNT_RESOLVE_HOST:
	case CURLE_COULDNT_RESOLVE_PROXY:
	case CURLE_COULDNT_CONNECT:
	case CURLE_OPERATION_TIMEDOUT:
	case CURLE_SSL_CONNECT_ERROR:
		if (status)
			return backoff(easy, attempt);
		error_of(err, ERROR_UNREACHABLE, "cannot reach %s: %s", shown, curl_easy_strerror(code));
		return attempt < 2 ? backoff(easy, attempt) : -1;
	case CURLE_PARTIAL_FILE:
	case CURLE_GOT_NOTHING:
	case CURLE_RECV_ERROR:
	case CURLE_SEND_ERROR:
	case CURLE_HTTP2:
	case CURLE_HTTP2_STREAM:
		return backoff(easy, attempt);
	default:
		return -1;
	}
}
