#include "base/version.h"

#include <sys/param.h>

const char *version_scan(const char *text, struct version *version)
{
	const char *end = NULL;

	*version = (struct version){0};
	while (version->count < (int)COUNT(version->part)) {
		size_t digits = strspn(text, "0123456789");

		if (!digits || digits > 9)
			break;
		version->part[version->count++] = (int)strtol(text, NULL, 10);
		end = text + digits;
		if (*end != '.')
			break;
		text = end + 1;
	}
	return end;
}

bool version_parse(const char *text, struct version *version)
{
	const char *end = version_scan(text, version);

	return end && !*end;
}

struct version version_of(const char *text)
{
	struct version version;

	version_scan(text ?: "", &version);
	return version;
}

struct version version_after(const char *text, const char *marker)
{
	const char *at = text ? strstr(text, marker) : NULL;

	return version_of(at ? at + strlen(marker) : NULL);
}

struct version version_cut(struct version version, int count)
{
	while (version.count > count)
		version.part[--version.count] = 0;
	return version;
}

int version_compare_shared(struct version a, struct version b)
{
	for (int i = 0; i < MIN(a.count, b.count); i++)
		if (a.part[i] != b.part[i])
			return a.part[i] < b.part[i] ? -1 : 1;
	return 0;
}

int version_compare(struct version a, struct version b)
{
	return version_compare_shared(a, b) ?: a.count - b.count;
}

bool version_matches(struct version version, struct version wanted)
{
	return version.count >= wanted.count && version_compare_shared(version, wanted) == 0;
}

bool version_in_range(struct version version, const char *range)
{
	return version_compare_shared(version, version_of(range)) >= 0 &&
	       version_compare_shared(version, version_after(range, "-")) <= 0;
}

struct short_text version_text(struct version version)
{
	struct short_text out = {""};
	size_t len = 0;

	for (int i = 0; i < version.count; i++)
		len += (size_t)snprintf(out.text + len, sizeof(out.text) - len, "%s%d", i ? "." : "",
					version.part[i]);
	return out;
}

struct version version_from_cuda(long number)
{
	if (number <= 0)
		return (struct version){0};
	return (struct version){2, {(int)(number / 1000), (int)(number % 1000 / 10)}};
}

static int compare_texts(const void *a, const void *b)
{
	return version_compare(version_of(*(char *const *)a), version_of(*(char *const *)b));
}

void version_sort(struct strv *list)
{
	vec_sort(list, compare_texts);
}
