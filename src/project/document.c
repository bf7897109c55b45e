#include "project/document.h"
#include "base/file.h"
#include "base/text.h"

#include <stdarg.h>

static const struct node absent;

int document_error(struct error *err, const char *path, int line, const char *format, ...)
{
	char cause[512];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(cause, sizeof(cause), format, arguments);
	va_end(arguments);
	error_set(err, "cannot read %s:%d: %s", path, line, cause);
	return error_hint(err, "fix the file, or name the files to read: cudaenv suggest FILE...");
}

int document_load_within(const char *path, int64_t limit, struct strbuf *text, struct error *err)
{
	scoped(strbuf) raw = {0};
	int line = 1;

	if (file_read(path, limit, &raw, err) < 0)
		return -1;
	text_narrow(&raw);
	strbuf_puts(text, "");
	for (const char *at = text_after(raw.data, "\xef\xbb\xbf") ?: raw.data; at < raw.data + raw.len;
	     line++) {
		size_t len = strcspn(at, "\r\n");

		if (line > limit / 32)
			return document_error(err, path, line, "the file has too many lines");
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
	const struct node *merged = &absent;

	node_each (member, map) {
		if (text_is(member->key, key))
			return member;
		if (member->key && *member->key == '<' && text_is(member->key, "<<"))
			merged = member;
	}
	if (merged->kind == NODE_MAP)
		return node_member(merged, key);
	node_each (other, merged) {
		const struct node *found = node_member(other, key);

		if (node_exists(found))
			return found;
	}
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

void node_clear(struct node *node)
{
	vec_each (child, node)
		node_clear(child);
	free(node->key);
	free(node->text);
	free(take(*node).items);
}
