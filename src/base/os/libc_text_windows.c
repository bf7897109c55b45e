/* The functions on strings that mingw lacks. */
#include "base/strbuf.h"
#include "base/text.h"

#include <ctype.h>
#include <stdarg.h>

char *setlocale(int category, const char *name)
{
	(void)category;
	(void)name;
	return ".65001";
}

/* What follows the first element of `pattern` if `character` matches it, or NULL. */
static const char *match_one(const char *pattern, unsigned char character)
{
	bool negated = *pattern == '[' && pattern[1] == '!', found = false;
	const char *end = *pattern == '[' && pattern[1 + negated] ? strchr(pattern + 2 + negated, ']') : NULL;

	if (*pattern == '?')
		return pattern + 1;
	if (!end) {
		pattern += *pattern == '\\' && pattern[1];
		return (unsigned char)*pattern == character ? pattern + 1 : NULL;
	}
	for (const char *at = pattern + 1 + negated; at < end; at++) {
		unsigned char first = (unsigned char)*at;

		at += at[1] == '-' && at + 2 < end ? 2 : 0;
		found |= character >= first && character <= (unsigned char)*at;
	}
	return found != negated ? end + 1 : NULL;
}

/* After a mismatch, only the last star needs to backtrack, so no pattern takes exponential time. */
int fnmatch(const char *pattern, const char *text, int flags)
{
	const char *after_star = NULL, *resumed = NULL;

	(void)flags;
	while (*text) {
		const char *rest = *pattern == '*' ? NULL : match_one(pattern, (unsigned char)*text);

		if (*pattern == '*') {
			after_star = ++pattern;
			resumed = text;
		} else if (rest) {
			pattern = rest;
			text++;
		} else if (after_star) {
			pattern = after_star;
			text = ++resumed;
		} else {
			return 1;
		}
	}
	return pattern[strspn(pattern, "*")] != '\0';
}

int strverscmp(const char *a, const char *b)
{
	for (; *a && *a == *b && !isdigit((unsigned char)*a); a++, b++)
		continue;

	size_t one = strspn(a, "0123456789"), other = strspn(b, "0123456789");

	if (!one || !other)
		return strcmp(a, b);
	return one != other ? (one < other ? -1 : 1) : strncmp(a, b, one) ?: strverscmp(a + one, b + one);
}

char *stpcpy(char *to, const char *from)
{
	size_t len = strlen(from);

	return (char *)memcpy(to, from, len + 1) + len;
}

char *strndup(const char *text, size_t len)
{
	len = strnlen(text, len);
	return memcpy(xcalloc(len + 1, 1), text, len);
}

char *strchrnul(const char *text, int character)
{
	return strchr(text, character) ?: strchr(text, '\0');
}

char *strcasestr(const char *text, const char *wanted)
{
	while (*text && !text_after_nocase(text, wanted))
		text++;
	return *text || !*wanted ? (char *)text : NULL;
}

void *memrchr(const void *data, int byte, size_t len)
{
	while (len--)
		if (((const unsigned char *)data)[len] == (unsigned char)byte)
			return (char *)data + len;
	return NULL;
}

void *memmem(const void *data, size_t len, const void *wanted, size_t wanted_len)
{
	const char *end = (const char *)data + len;

	if (!wanted_len)
		return (void *)data;
	for (const char *at = data; (at = memchr(at, *(const char *)wanted, (size_t)(end - at))); at++)
		if ((size_t)(end - at) >= wanted_len && memcmp(at, wanted, wanted_len) == 0)
			return (void *)at;
	return NULL;
}

ssize_t getline(char **line, size_t *room, FILE *file)
{
	struct strbuf text = {*line, 0, *room};
	char part[1024];

	while ((!text.len || text.data[text.len - 1] != '\n') && fgets(part, sizeof(part), file))
		strbuf_puts(&text, part);
	*line = text.data;
	*room = text.cap;
	return text.len ? (ssize_t)text.len : -1;
}

int dprintf(int fd, const char *format, ...)
{
	auto_free char *text = NULL;
	va_list args;

	va_start(args, format);
	int len = vasprintf(&text, format, args);
	va_end(args);
	return len < 0 ? -1 : (int)write(fd, text, (unsigned)len);
}
