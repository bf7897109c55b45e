#include "base/strbuf.h"

#include <stdarg.h>

void strbuf_add(struct strbuf *buf, const void *data, size_t len)
{
	if (buf->len + len >= buf->cap) {
		buf->cap = (buf->len + len) * 3 / 2 + 64;
		buf->data = xrealloc(buf->data, buf->cap);
	}
	memcpy(buf->data + buf->len, data, len);
	buf->len += len;
	buf->data[buf->len] = '\0';
}

void strbuf_puts(struct strbuf *buf, const char *text)
{
	strbuf_add(buf, text, strlen(text));
}

void strbuf_printf(struct strbuf *buf, const char *format, ...)
{
	auto_free char *text = NULL;
	va_list args;

	va_start(args, format);
	int len = vasprintf(&text, format, args);
	va_end(args);
	if (len < 0)
		abort();
	strbuf_add(buf, text, (size_t)len);
}

void strbuf_separate(struct strbuf *buf, const char *separator)
{
	if (buf->len)
		strbuf_puts(buf, separator);
}

bool strbuf_replace(struct strbuf *buf, const char *from, const char *to)
{
	if (!strstr(strbuf_text(buf), from))
		return false;

	auto_free char *old = strbuf_detach(buf);
	const char *rest = old;

	for (const char *found; (found = strstr(rest, from)); rest = found + strlen(from)) {
		strbuf_add(buf, rest, (size_t)(found - rest));
		strbuf_puts(buf, to);
	}
	strbuf_puts(buf, rest);
	return true;
}

const char *strbuf_text(const struct strbuf *buf)
{
	return buf->data ? buf->data : "";
}

char *strbuf_detach(struct strbuf *buf)
{
	struct strbuf taken = take(*buf);

	return taken.data ? taken.data : xstrdup("");
}

void strbuf_clear(struct strbuf *buf)
{
	free(take(*buf).data);
}
