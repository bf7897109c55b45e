#include "project/document.h"
#include "base/file.h"
#include "base/text.h"

#include <stdarg.h>

#define DOCUMENT_LIMIT (32 * MIB)

static const struct node absent;

int document_error(struct error *err, const char *path, int line, const char *format, ...)
{
	char cause[512];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(cause, sizeof(cause), format, arguments);
	va_end(arguments);
	error_set(err, "cannot read %s:%d: %s", path, line, cause);
	return error_hint(err, "mend the file, or name what to read: cudaenv suggest FILE...");
}

int document_load(const char *path, struct strbuf *text, struct error *err)
{
	scoped(strbuf) raw = {0};
	int line = 1;

	if (file_read(path, DOCUMENT_LIMIT, &raw, err) < 0)
		return -1;
	text_narrow(&raw);
	strbuf_puts(text, "");
	for (const char *at = text_after(raw.data, "\xef\xbb\xbf") ?: raw.data; at < raw.data + raw.len;
	     line++) {
		size_t len = strcspn(at, "\r\n");

		strbuf_add(text, at, len);
		strbuf_puts(text, "\n");
		at += len;
		if (!*at && at < raw.data + raw.len)
			return document_error(err, path, line, "it is binary, not text");
		at += text_after(at, "\r\n") ? 2 : 1;
	}
	return 0;
}

const struct node *node_member(const struct node *map, const char *key)
{
	node_each (member, map)
		if (text_is(member->key, key))
			return member;
	return &absent;
}

const struct node *node_at(const struct node *map, const char *path)
{
	scoped(strv) keys = {0};

	strv_split(&keys, path, ".");
	vec_each (key, &keys)
		map = node_member(map, *key);
	return map;
}

const char *node_text(const struct node *map, const char *path)
{
	return node_at(map, path)->text ?: "";
}

bool node_holds(const struct node *list, const char *text)
{
	node_each (item, list)
		if (text_is(item->text, text))
			return true;
	return false;
}

void node_clear(struct node *node)
{
	vec_each (child, node)
		node_clear(child);
	free(node->key);
	free(node->text);
	free(take(*node).items);
}
