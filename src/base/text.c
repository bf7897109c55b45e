#include "base/text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <sys/param.h>

bool text_is(const char *a, const char *b)
{
	return a && b ? strcmp(a, b) == 0 : a == b;
}

const char *text_after(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

const char *text_after_nocase(const char *text, const char *prefix)
{
	return strncasecmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

bool text_ends(const char *text, const char *suffix)
{
	size_t len = strlen(text), tail = strlen(suffix);

	return len >= tail && strcmp(text + len - tail, suffix) == 0;
}

bool text_matches(const char *text, const char *patterns)
{
	for (size_t len; (len = strcspn(patterns += strspn(patterns, " "), " ")); patterns += len) {
		/* Most patterns differ from the text in their first letter, which saves the copy. */
		if (*patterns != *text && !strchr("*?[\\", *patterns))
			continue;

		auto_free char *pattern = xstrndup(patterns, len);

		if (fnmatch(pattern, text, 0) == 0)
			return true;
	}
	return false;
}

bool text_is_word(const char *text, const char *others)
{
	for (const char *c = text; *c; c++)
		if (!(isascii(*c) && isalnum(*c)) && !strchr(others, *c))
			return false;
	return *text;
}

bool text_has_control(const char *text)
{
	for (; *text; text++)
		if ((unsigned char)*text < ' ' || *text == 0x7f)
			return true;
	return false;
}

bool text_to_count(const char *text, int64_t *count)
{
	size_t digits = strspn(text, "0123456789");

	if (!digits || digits > 18 || text[digits])
		return false;
	*count = strtoll(text, NULL, 10);
	return true;
}

void text_replace(char **owner, char *text)
{
	free(*owner);
	*owner = text;
}

char *text_trim(char *text)
{
	size_t len = strlen(text);

	while (len && strchr(" \t\r\n", text[len - 1]))
		text[--len] = '\0';
	return text + strspn(text, " \t\r\n");
}

char *text_lower(char *text)
{
	for (char *c = text; *c; c++)
		if (*c >= 'A' && *c <= 'Z')
			*c = (char)(*c - 'A' + 'a');
	return text;
}

uint64_t text_hash(const char *text)
{
	uint64_t hash = 0xcbf29ce484222325;

	for (const char *c = text; *c; c++)
		hash = (hash ^ (unsigned char)*c) * 0x100000001b3;
	return hash;
}

uint32_t text_next_character(const char **text)
{
	static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
	const unsigned char *at = (const unsigned char *)(*text)++;
	int more = (*at >= 0xc0) + (*at >= 0xe0) + (*at >= 0xf0);
	uint32_t code = *at & (0x7fU >> more);

	for (int i = 1; i <= more; i++) {
		if ((at[i] & 0xc0) != 0x80)
			return 0xfffd;
		code = code << 6 | (at[i] & 0x3fU);
	}
	if ((*at & 0xc0) == 0x80 || code < least[more] || code > 0x10ffff ||
	    (code >= 0xd800 && code < 0xe000))
		return 0xfffd;
	*text += more;
	return code;
}

void text_narrow(struct strbuf *file)
{
	bool big_endian = text_after(strbuf_text(file), "\xfe\xff");
	size_t len = 0;

	if (file->len % 2 || !(big_endian || text_after(strbuf_text(file), "\xff\xfe")))
		return;
	for (size_t i = 2; i < file->len; i += 2) {
		char high = file->data[i + !big_endian], low = file->data[i + big_endian];

		file->data[len++] = (char)(high || !isascii(low) ? '?' : low);
	}
	file->data[file->len = len] = '\0';
}

void text_lines(struct strv *lines, const char *text)
{
	scoped(strv) raw = {0};

	strv_split(&raw, text_after(text, "\xef\xbb\xbf") ?: text, "\r\n");
	vec_each (line, &raw) {
		const char *trimmed = text_trim(*line);

		if (*trimmed && *trimmed != '#')
			strv_add(lines, trimmed);
	}
}

char *text_escape(const char *data, size_t len)
{
	struct strbuf out = {0};

	for (size_t i = 0; i < MIN(len, 80); i++) {
		unsigned char byte = (unsigned char)data[i];

		if (byte >= ' ' && byte < 0x7f)
			strbuf_add(&out, &byte, 1);
		else
			strbuf_printf(&out, "\\x%02x", byte);
	}
	strbuf_puts(&out, len > 80 ? "..." : "");
	return strbuf_detach(&out);
}

static bool is_printable(uint32_t code)
{
	bool reorders = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);

	return code >= ' ' && (code < 0x7f || code > 0x9f) && code != 0xfffd && !reorders;
}

char *text_printable(const char *text)
{
	struct strbuf out = {0};

	while (*text) {
		const char *start = text, *host = text_after(text, "://");
		const char *at_sign = host ? memrchr(host, '@', strcspn(host, "/ \t\r\n")) : NULL;
		uint32_t code = text_next_character(&text);

		/* Hints use this placeholder to show where a password goes. */
		if (at_sign && !text_after(host, "USER:PASSWORD@")) {
			strbuf_puts(&out, "://***");
			text = at_sign;
		} else if (is_printable(code)) {
			strbuf_add(&out, start, (size_t)(text - start));
		} else if (strchr("\t\r\n", *start)) {
			strbuf_puts(&out, " ");
		} else {
			for (; start < text; start++)
				strbuf_printf(&out, "\\x%02x", (unsigned char)*start);
		}
	}
	return strbuf_detach(&out);
}

long text_macro(const char *header, const char *macro)
{
	for (const char *at = header; (at = strstr(at, "define"));) {
		at += strlen("define");

		const char *value = text_after(at + strspn(at, " \t"), macro);

		if (value && isblank((unsigned char)*value) &&
		    isdigit((unsigned char)value[strspn(value, " \t")]))
			return strtol(value, NULL, 10);
	}
	return -1;
}

/* Edits from a to b, where a swap of neighbours is one. */
static size_t distance(const char *a, const char *b)
{
	enum {
		LONGEST = 32
	};
	size_t rows = strnlen(a, LONGEST), columns = strnlen(b, LONGEST), cost[LONGEST + 1][LONGEST + 1];

	for (size_t i = 0; i <= rows; i++)
		for (size_t j = 0; j <= columns; j++) {
			if (!i || !j) {
				cost[i][j] = i + j;
				continue;
			}
			cost[i][j] = MIN(cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]),
					 MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
		}
	return cost[rows][columns];
}

const char *text_nearest(const char *word, const struct strv *candidates)
{
	const char *best = NULL;
	size_t least = strlen(word) > 4 ? 3 : 2;

	vec_each (candidate, candidates) {
		size_t edits = distance(word, *candidate);

		if (edits < least) {
			least = edits;
			best = *candidate;
		}
	}
	return best;
}

struct short_text text_size(int64_t bytes)
{
	static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
	struct short_text out;
	double value = (double)bytes;
	size_t unit = 0;

	for (; value >= 1024 && unit + 1 < COUNT(units); unit++)
		value /= 1024;
	snprintf(out.text, sizeof(out.text), "%.*f %s", unit && value < 100, value, units[unit]);
	return out;
}

const char *setting(const char *name)
{
	const char *value = getenv(name);

	return value && *value ? value : NULL;
}
