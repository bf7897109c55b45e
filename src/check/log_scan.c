#include "check/log_scan.h"
#include "base/text.h"
#include "check/finding.h"

#include <ctype.h>
#include <sys/param.h>
#include <unistd.h>

enum {
	CHUNK = 1 << 20,
	CONTEXT = 200,
	OVERLAP = 1024,
	MOST_OF_A_KIND = 16,
	FILTER_BITS = 16,
	ANCHOR = 8
};

struct needle {
	const struct strv *row;
	char *text;
	size_t len;
	bool is_code; /* "error 35", which more digits must not follow */
};

/* Every needle is at least ANCHOR bytes long; `filter` rules out nearly every place by those bytes alone. */
struct needles {
	VEC(struct needle);
	unsigned char *filter;
};

static size_t anchor_hash(const char *at)
{
	uint64_t word;

	memcpy(&word, at, ANCHOR);
	return (size_t)((word * 0x9e3779b97f4a7c15U) >> (64 - FILTER_BITS));
}

static void add_needle(struct needles *needles, const struct strv *row, char *text, bool is_code)
{
	if (strlen(text) < ANCHOR) {
		free(text);
		return;
	}
	*vec_push(needles) = (struct needle){row, text, strlen(text), is_code};
	needles->filter[anchor_hash(text)] = 1;
}

static void needles_init(struct needles *needles, const struct table *errors)
{
	static const char *const code_forms[] = {
		"CUDA error ",     "CUDA error: ",         "CUDA Error ",
		"cuda error ",     "cudaError ",           "CUDA error code ",
		"CUDA failure ",   "cuda runtime error (", "cudaGetDeviceCount returned ",
		"cuInit returned "};

	needles->filter = xcalloc(1 << FILTER_BITS, 1);
	vec_each (row, errors) {
		const char *code = text_after(row->items[0], "cuda-error-");
		scoped(strv) texts = {0};

		strv_split(&texts, table_cell(errors, row, "texts"), ";");
		vec_each (text, &texts)
			add_needle(needles, row, xstrdup(*text), false);
		for (size_t i = 0; code && i < COUNT(code_forms); i++)
			add_needle(needles, row, xasprintf("%s%s", code_forms[i], code), true);
	}
}

static void needles_release(struct needles *needles)
{
	vec_each (needle, needles)
		free(needle->text);
	free(needles->filter);
	free(take(*needles).items);
}

/* The last word before the text and the first after it tell two sightings of one error apart. */
static void add_sighting(struct sightings *found, const struct needle *needle, const char *start,
			 const char *at, const char *end)
{
	const char *word = at, *rest = at + needle->len;
	size_t of_this_kind = 0;

	while (word > start && at - word < CONTEXT &&
	       (isalnum((unsigned char)word[-1]) || (word[-1] && strchr("._-+", word[-1]))))
		word--;

	auto_free char *before = xstrndup(word, (size_t)(at - word));
	auto_free char *after = xstrndup(rest, MIN((size_t)(end - rest), CONTEXT));

	after[strcspn(after, "\r\n")] = '\0';
	if (text_is(needle->row->items[0], "library-missing") && !soname_is_cuda(before))
		return;
	vec_each (sighting, found)
		if (sighting->row == needle->row &&
		    (++of_this_kind == MOST_OF_A_KIND ||
		     (text_is(sighting->before, before) && text_is(sighting->after, after))))
			return;
	*vec_push(found) = (struct sighting){needle->row, take(before), take(after)};
}

/* Looks at the places from `from` to `to` of a text. */
static void scan(const struct needles *needles, const char *text, size_t len, size_t from, size_t to,
		 struct sightings *found)
{
	for (size_t at = from; at < to && at + ANCHOR <= len; at++) {
		if (!needles->filter[anchor_hash(text + at)])
			continue;
		vec_each (needle, needles) {
			size_t end = at + needle->len;

			if (end <= len && text[at] == needle->text[0] &&
			    memcmp(text + at, needle->text, needle->len) == 0 &&
			    !(needle->is_code && end < len && isdigit((unsigned char)text[end])))
				add_sighting(found, needle, text, text + at, text + len);
		}
	}
}

void log_scan_text(const struct table *errors, const char *text, size_t len, struct sightings *found)
{
	scoped(needles) needles = {0};

	needles_init(&needles, errors);
	scan(&needles, text, len, 0, len, found);
}

int log_scan(const struct table *errors, int fd, struct sightings *found, struct error *err)
{
	auto_free char *buffer = xmalloc(CHUNK);
	scoped(needles) needles = {0};
	size_t len = 0, from = 0;

	needles_init(&needles, errors);
	for (ssize_t got = 1; got;) {
		got = read(fd, buffer + len, CHUNK - len);
		if (got < 0)
			return error_from_errno(err, "cannot read the log");
		len += (size_t)got;
		if (got && len < CHUNK)
			continue;
		/* The end of a full buffer is looked at in the next round, with its context on both sides. */
		scan(&needles, buffer, len, from, got ? len - OVERLAP : len, found);
		if (got)
			memmove(buffer, buffer + len - 2 * (size_t)OVERLAP, 2 * (size_t)OVERLAP);
		len = 2 * (size_t)OVERLAP;
		from = OVERLAP;
	}
	return 0;
}

void sightings_release(struct sightings *found)
{
	vec_each (sighting, found) {
		free(sighting->before);
		free(sighting->after);
	}
	free(take(*found).items);
}
