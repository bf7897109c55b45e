#include "ui/json.h"

json_t *json_of_text(const char *text)
{
	json_t *value = text ? json_string(text) : json_null();

	if (value)
		return value;

	auto_free char *ascii = xstrdup(text);

	for (char *c = ascii; *c; c++)
		if ((unsigned char)*c > 0x7f)
			*c = '?';
	return json_string(ascii);
}

json_t *json_of_version(struct version version)
{
	return version.count ? json_string(version_text(version).text) : json_null();
}

json_t *json_of_size(int64_t size)
{
	return size < 0 ? json_null() : json_integer(size);
}

json_t *json_of_texts(const struct strv *texts)
{
	json_t *list = json_array();

	vec_each (text, texts)
		json_array_append_new(list, json_of_text(*text));
	return list;
}

void json_extend(json_t *object, json_t *more)
{
	json_object_update(object, more);
	json_decref(more);
}

void json_emit(json_t *value)
{
	/* Without ENSURE_ASCII, jansson prints the control characters U+0080 to U+009F as they are. */
	json_dumpf(value, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII);
	putchar('\n');
	json_decref(value);
}
