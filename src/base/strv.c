#include "base/strv.h"
#include "base/strbuf.h"

void strv_add_owned(struct strv *list, char *text)
{
	*vec_push(list) = text;
}

void strv_add(struct strv *list, const char *text)
{
	strv_add_owned(list, xstrdup(text));
}

void strv_add_unique(struct strv *list, const char *text)
{
	if (!strv_has(list, text))
		strv_add(list, text);
}

void strv_insert(struct strv *list, size_t index, const char *text)
{
	strv_add(list, text);

	char *added = list->items[list->len - 1];

	memmove(list->items + index + 1, list->items + index, (list->len - 1 - index) * sizeof(char *));
	list->items[index] = added;
}

void strv_add_all(struct strv *list, const char *const *texts)
{
	while (texts && *texts)
		strv_add(list, *texts++);
}

static void split(struct strv *list, const char *text, const char *separators, bool keep_empty)
{
	while (text) {
		size_t len = strcspn(text, separators);

		if (len || keep_empty)
			strv_add_owned(list, xstrndup(text, len));
		text = text[len] ? text + len + 1 : NULL;
	}
}

void strv_split(struct strv *list, const char *text, const char *separators)
{
	split(list, text, separators, false);
}

void strv_fields(struct strv *list, const char *text, const char *separators)
{
	split(list, text, separators, true);
}

static size_t index_of(const struct strv *list, const char *text)
{
	size_t index = 0;

	while (index < list->len && strcmp(list->items[index], text) != 0)
		index++;
	return index;
}

bool strv_has(const struct strv *list, const char *text)
{
	return index_of(list, text) < list->len;
}

void strv_remove_at(struct strv *list, size_t index)
{
	free(list->items[index]);
	memmove(list->items + index, list->items + index + 1, (list->len-- - index) * sizeof(char *));
}

bool strv_remove(struct strv *list, const char *text)
{
	size_t index = index_of(list, text);

	if (index == list->len)
		return false;
	strv_remove_at(list, index);
	return true;
}

static int compare(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

void strv_sort(struct strv *list)
{
	vec_sort(list, compare);
}

bool strv_has_sorted(const struct strv *list, const char *text)
{
	return list->len && bsearch(&text, list->items, list->len, sizeof(char *), compare);
}

char *strv_join(const struct strv *list, const char *separator)
{
	struct strbuf joined = {0};

	for (size_t i = 0; i < list->len; i++) {
		strbuf_puts(&joined, i ? separator : "");
		strbuf_puts(&joined, list->items[i]);
	}
	return strbuf_detach(&joined);
}

void strv_clear(struct strv *list)
{
	vec_each (item, list)
		free(*item);
	free(take(*list).items);
}
