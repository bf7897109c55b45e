#include "unpack/record.h"
#include "unpack/naming.h"

/* A hash is "sha256=" and URL-safe base64 with no padding. */
static bool read_hash(const char *field, char hex[SHA256_TEXT])
{
	static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
	const char *text = text_after(field, "sha256=") ?: "";
	unsigned bits = 0, count = 0;

	if (strspn(text, digits) != 43)
		return false;
	for (size_t i = 0; i < SHA256_TEXT - 1; i++) {
		if (count < 4) {
			bits = (bits & 7) << 6 | (unsigned)(strchr(digits, *text++) - digits);
			count += 6;
		}
		count -= 4;
		hex[i] = "0123456789abcdef"[bits >> count & 15];
	}
	return true;
}

/* Cuts the last field off a line of CSV. Only the first field can have a comma of its own. */
static const char *cut_field(char *line)
{
	char *comma = strrchr(line, ',');

	if (!comma)
		return "";
	*comma = '\0';
	return comma + 1;
}

static char *unquote(const char *field)
{
	struct strbuf text = {0};
	bool quoted = *field == '"' && strlen(field) > 1;

	strbuf_add(&text, field + quoted, strlen(field) - (quoted ? 2 : 0));
	if (quoted)
		strbuf_replace(&text, "\"\"", "\"");
	return strbuf_detach(&text);
}

int record_parse(const char *text, struct listing *files, struct error *err)
{
	scoped(strv) lines = {0};

	text_lines(&lines, text);
	vec_each (line, &lines) {
		const char *size = cut_field(*line), *hash = cut_field(*line);
		auto_free char *path = unquote(*line);
		auto_free char *place = listed_path_is_valid(path) ? naming_wheel(path) : NULL;
		struct listed file = {0};

		if (!place || !listed_path_is_valid(place))
			continue;
		if (!read_hash(hash, file.sha256) || !text_to_count(size, &file.size))
			return error_set(err, "its RECORD has no SHA-256 and size for '%s'", path);
		file.path = take(path);
		*vec_push(files) = file;
	}
	return 0;
}

void record_list_paths(const char *text, struct strv *paths)
{
	scoped(strv) lines = {0};

	text_lines(&lines, text);
	vec_each (line, &lines) {
		cut_field(*line);
		cut_field(*line);
		strv_add_owned(paths, unquote(*line));
	}
}
