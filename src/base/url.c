#include "base/url.h"
#include "base/path.h"
#include "base/strbuf.h"
#include "base/text.h"

#define DIGITS "0123456789"

bool url_is_remote(const char *address)
{
	return text_after_nocase(address, "http://") || text_after_nocase(address, "https://");
}

bool url_is_nvidias(const char *address)
{
	const char *path = text_after(address, URL_NVIDIA)
				   ?: text_after(address, "https://developer.nvidia.com/compute");

	return path && (!*path || *path == '/') && !strpbrk(path, "?#");
}

char *url_to_path(const char *address)
{
	const char *path = text_after_nocase(address, "file://");
	struct strbuf decoded = {0};

	/* A name with a '%' of its own is often written unescaped. */
	if (!path || !*path || path_exists(path))
		return xstrdup(path ?: address);
	for (const char *at = path + (text_after(path, "localhost/") ? strlen("localhost") : 0); *at;) {
		bool escaped = *at == '%' && strspn(at + 1, DIGITS "abcdefABCDEF") >= 2 && at[1] > '1';

		strbuf_printf(&decoded, "%c",
			      escaped ? (int)strtol((char[]){at[1], at[2], '\0'}, NULL, 16) : *at);
		at += escaped ? 3 : 1;
	}
	return strbuf_detach(&decoded);
}

/* `rest` follows the "://". A password may hold any character, and a path or a query an '@'. */
static const char *find_host(const char *rest)
{
	auto_free char *authority = xstrndup(rest, strcspn(rest, "/?#"));
	const char *port = text_after(strrchr(authority, ':') ?: ":", ":");
	const char *at = strchr(rest, '@');

	if (!at || (!strchr(authority, '@') && !port[strspn(port, DIGITS "]")]))
		return rest;
	return (const char *)memrchr(at, '@', strcspn(at, "?")) + 1;
}

char *url_join(const char *base, const char *path)
{
	if (!url_is_remote(base))
		return path_join(base, path);

	const char *host = find_host(strstr(base, "://") + 3);
	const char *query = host + strcspn(host, "?#"), *end = query;

	while (end > host && end[-1] == '/')
		end--;
	return xasprintf("%.*s/%s%s", (int)(end - base), base, path, query);
}

char *url_redact(const char *base)
{
	const char *rest = text_after(strstr(base, "://") ?: "", "://");

	if (!rest || url_is_nvidias(base))
		return xstrdup(base);

	const char *host = find_host(rest), *path = host + strcspn(host, "/?#");

	return xasprintf("%.*s%.*s%s", (int)(rest - base), base, (int)(path - host), host,
			 path[strspn(path, "/")] ? "/" URL_HIDDEN : "");
}

char *url_shown(const char *base, const char *path)
{
	auto_free char *shown = url_redact(base);

	return url_join(shown, path);
}

char *url_base(const char *address, const char *path)
{
	auto_free char *tail = xasprintf("/%s", path);

	return text_ends(address, tail) ? xstrndup(address, strlen(address) - strlen(tail)) : NULL;
}
