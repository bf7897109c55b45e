#include "explain/log_scan.h"
#include "base/environ.h"
#include "explain/log_text.h"

#include <sys/param.h>
#include <unistd.h>

enum {
	CHUNK = 1 << 16,
	WINDOW = 2 * CHUNK + 2 * LOG_LINE + 2 * PATTERN_REACH,
	MOST_NAMES = 24,
	LEAD = 8,
	HEAD = 16,
	NOISE_REACH = 200,
	CONTEXT_BEFORE = 512,
	CONTEXT_AFTER = 1024,
	CONTEXT_BITS = 14,
	BUCKET_BITS = 15
};

#define HASH_FACTOR 0x9e3779b97f4a7c15U

/* One pattern of a rule or fact. */
struct needle {
	struct pattern pattern;
	const struct strv *row;
	uint64_t head[2], head_mask[2]; /* its first letters, which rule most places out */
	bool is_fact, is_noise;
	bool is_aside;             /* a harmless message on whose line no error counts */
	bool is_weak;              /* it does not count on the line of a harmless message */
	struct needle *next;       /* in its bucket, until further matches would add nothing */
	struct needle *next_noise; /* among the bucket's harmless messages, which are never unlinked */
};

struct scanner {
	const struct log_rules *rules;
	struct log_reading *reading;
	struct needle **buckets, **noise_buckets;
	bool has_anchor[1 << BUCKET_BITS]; /* rules out nearly every place */
	struct log_text text;
	struct log_window window;
	uint64_t looked_up[1 << LOOKED_UP_BITS];
	uint64_t *hashes;        /* of the clean text up to each place */
	uint64_t context_factor; /* what a hash is multiplied by over one context */
	uint64_t *contexts;      /* the hashes of recent ones */
	size_t done;             /* how much of the clean text has been looked at */
};

/* Needles are filed under their first eight letters, or under the anchor if they start with fewer. */
static size_t bucket_of(const char *letters, size_t len)
{
	uint64_t lead = 0;

	memcpy(&lead, letters, len);
	return (lead * HASH_FACTOR) >> (64 - BUCKET_BITS);
}

/* 0 if the text is not an error code. */
static size_t status_of(const char *text)
{
	struct version number = version_of(text);

	return number.count == 1 && number.part[0] < STATUSES ? (size_t)number.part[0] : 0;
}

static int add_needles(struct log_rules *rules, const struct strv *row, struct error *err)
{
	const char *rank = table_cell(&rules->stanzas, row, "rank");
	scoped(strv) texts = {0};

	pattern_texts(&texts, table_cell(&rules->stanzas, row, "match"), &rules->terms);
	vec_each (text, &texts) {
		if (**text == '#' && status_of(*text + 1)) {
			rules->by_status[status_of(*text + 1)] = row;
			continue;
		}

		struct needle *needle = vec_push(rules);

		if (!pattern_parse(*text, &rules->terms, &needle->pattern))
			return error_set(err,
					 "the pattern '%s' of '%s' starts with fewer than four letters, or "
					 "has an unknown term",
					 *text, row->items[0]);
		needle->row = row;
		needle->is_fact = stanza_is(row, "fact");
		needle->is_aside = text_is(rank, "aside");
		needle->is_noise = needle->is_aside || text_is(rank, "noise") || text_is(rank, "none");
		needle->is_weak = needle->pattern.is_guess || text_is(rank, "sign") || text_is(rank, "guess");

		size_t len = MIN(strlen(needle->pattern.items[0].text), HEAD);

		memcpy(needle->head, needle->pattern.items[0].text, len);
		memset(needle->head_mask, 0xff, len);
	}
	return 0;
}

int log_rules_init(struct log_rules *rules, struct error *err)
{
	if (rules_load(&rules->stanzas, err) < 0)
		return -1;
	providers_init(&rules->providers);
	terms_init(&rules->terms, &rules->stanzas);
	vec_each (row, &rules->stanzas)
		if (stanza_is(row, "rule fact") && add_needles(rules, row, err) < 0)
			return -1;
	return 0;
}

void log_rules_clear(struct log_rules *rules)
{
	vec_each (needle, rules)
		pattern_clear(&needle->pattern);
	free(rules->items);
	terms_clear(&rules->terms);
	table_clear(&rules->stanzas);
	providers_clear(&rules->providers);
}

static void scanner_init(struct scanner *scanner)
{
	const struct log_rules *rules = scanner->rules;

	scanner->buckets = xcalloc(1 << BUCKET_BITS, sizeof(struct needle *));
	scanner->noise_buckets = xcalloc(1 << BUCKET_BITS, sizeof(struct needle *));
	for (size_t i = rules->len; i--;) {
		struct needle *needle = &rules->items[i];
		const char *letters = needle->pattern.items[0].text;
		size_t bucket = bucket_of(letters, strlen(letters) < LEAD ? PATTERN_ANCHOR : LEAD);

		scanner->has_anchor[bucket_of(letters, PATTERN_ANCHOR)] = true;
		needle->next = scanner->buckets[bucket];
		scanner->buckets[bucket] = needle;
		if (needle->is_noise) {
			needle->next_noise = scanner->noise_buckets[bucket];
			scanner->noise_buckets[bucket] = needle;
		}
	}
	scanner->hashes = xcalloc(WINDOW + 1, sizeof(uint64_t));
	scanner->contexts = xcalloc(1 << CONTEXT_BITS, sizeof(uint64_t));
	scanner->context_factor = 1;
	for (int i = 0; i < CONTEXT_BEFORE + CONTEXT_AFTER; i++)
		scanner->context_factor *= HASH_FACTOR;
	scanner->window = (struct log_window){.letters = xmalloc(WINDOW + HEAD),
					      .places = xcalloc(WINDOW + 1, sizeof(uint32_t)),
					      .providers = &rules->providers,
					      .looked_up = scanner->looked_up};
}

static void scanner_clear(struct scanner *scanner)
{
	strbuf_clear(&scanner->text.clean);
	free(scanner->window.letters);
	free(scanner->window.places);
	free(scanner->hashes);
	free(scanner->contexts);
	free(scanner->buckets);
	free(scanner->noise_buckets);
}

/* Earlier values win, since environ_get returns the first value of a key. */
static void add_values(struct strv *to, const struct strv *values)
{
	vec_each (value, values)
		strv_add_unique(to, *value);
}

/* Returns whether further matches of the needle could add anything. */
static bool record(struct scanner *scanner, const struct needle *needle, struct strv *values)
{
	const char *name = environ_get(values, "name");
	const char *status = environ_get(values, "status");
	const struct strv *row = status ? scanner->rules->by_status[status_of(status)] : needle->row;
	bool is_guess = needle->pattern.is_guess, tells_more = name || status;
	size_t names = 0;

	if (!row)
		return true;
	if (needle->is_fact && !status) {
		strv_split(values, needle->row->items[0], " ");
		add_values(&scanner->reading->facts, values);
		return false;
	}
	vec_each (sighting, scanner->reading) {
		const char *known = environ_get(&sighting->values, "name");

		if (sighting->row != row || sighting->is_guess != is_guess)
			continue;
		if (text_is(known, name)) {
			if (sighting->values.len < MOST_NAMES)
				add_values(&sighting->values, values);
			return tells_more;
		}
		names += known != NULL;
	}
	if (name && names >= MOST_NAMES)
		return false;
	*vec_push(scanner->reading) = (struct sighting){row, take(*values), is_guess};
	return tells_more;
}

/* Tracebacks of notebooks show the source around a call, with errors that were never raised. */
static bool is_source_code(const struct log_window *window, size_t at)
{
	size_t place = window->places[at], len = MIN(place, 32);
	const char *raise = memmem(window->text + place - len, len, "raise ", strlen("raise "));

	return raise && !memchr(raise, ')', (size_t)(window->text + place - raise));
}

static inline bool has_head(const struct needle *needle, const char *letters)
{
	uint64_t head[2];

	memcpy(head, letters, HEAD);
	return (head[0] & needle->head_mask[0]) == needle->head[0] &&
	       (head[1] & needle->head_mask[1]) == needle->head[1];
}

static bool has_noise(const struct scanner *scanner, size_t at, size_t lead, bool only_asides)
{
	const struct log_window *window = &scanner->window;

	for (const struct needle *needle = scanner->noise_buckets[bucket_of(window->letters + at, lead)];
	     needle; needle = needle->next_noise) {
		scoped(strv) values = {0};

		if ((needle->is_aside || !only_asides) && has_head(needle, window->letters + at) &&
		    pattern_match(&needle->pattern, window, at, &values))
			return true;
	}
	return false;
}

static bool starts_line(const struct log_window *window, size_t at)
{
	return !at || at >= window->count ||
	       memchr(window->text + window->places[at - 1], '\n',
		      window->places[at] - window->places[at - 1]);
}

/* Harmless messages often sound like errors: "Could not find TensorRT". */
static bool is_beside_noise(const struct scanner *scanner, size_t middle, bool only_asides)
{
	const struct log_window *window = &scanner->window;
	size_t at = middle;

	while (middle - at < NOISE_REACH && !starts_line(window, at))
		at--;
	do {
		if (scanner->has_anchor[bucket_of(window->letters + at, PATTERN_ANCHOR)] &&
		    (has_noise(scanner, at, LEAD, only_asides) ||
		     has_noise(scanner, at, PATTERN_ANCHOR, only_asides)))
			return true;
	} while (++at < middle + NOISE_REACH && !starts_line(window, at));
	return false;
}

/* Returns whether further matches of the needle could add anything. */
static bool try_needle(struct scanner *scanner, const struct needle *needle, size_t at)
{
	const struct log_window *window = &scanner->window;
	scoped(strv) values = {0};

	if (!pattern_match(&needle->pattern, window, at, &values) || is_source_code(window, at))
		return true;

	bool is_error = needle->is_fact ? environ_get(&values, "status") != NULL : !needle->is_noise;

	return (is_error && is_beside_noise(scanner, at, !needle->is_weak)) ||
	       record(scanner, needle, &values);
}

/* Logs repeat errors. A place can be skipped if all the text around it was seen before. */
static bool is_repeat(struct scanner *scanner, size_t place)
{
	if (place < CONTEXT_BEFORE || place + CONTEXT_AFTER > scanner->text.clean.len)
		return false;

	uint64_t hash = scanner->hashes[place + CONTEXT_AFTER] -
			scanner->hashes[place - CONTEXT_BEFORE] * scanner->context_factor;
	uint64_t *slot = &scanner->contexts[hash * HASH_FACTOR >> (64 - CONTEXT_BITS)];
	bool is_known = *slot == hash;

	*slot = hash;
	return is_known;
}

static void look_at(struct scanner *scanner, size_t at, size_t lead)
{
	const char *letters = scanner->window.letters + at;

	for (struct needle **link = &scanner->buckets[bucket_of(letters, lead)]; *link;) {
		struct needle *needle = *link;

		if (has_head(needle, letters) && !try_needle(scanner, needle, at))
			*link = needle->next;
		else
			link = &needle->next;
	}
}

/* The end of the text is looked at in the next round, when what follows it has come. */
static void look(struct scanner *scanner, bool at_end)
{
	struct strbuf *clean = &scanner->text.clean;
	struct log_window *window = &scanner->window;
	size_t until = at_end ? clean->len : clean->len - PATTERN_REACH, count = 0;
	uint64_t hash = 0;

	window->text = strbuf_text(clean);
	for (size_t i = 0; i < clean->len; i++) {
		unsigned char lower = clean->data[i] | 0x20;

		scanner->hashes[i + 1] = hash = hash * HASH_FACTOR + (unsigned char)clean->data[i];
		window->letters[count] = (char)lower;
		window->places[count] = (uint32_t)i;
		count += (lower >= 'a' && lower <= 'z') | (clean->data[i] >= '0' && clean->data[i] <= '9');
	}
	memset(window->letters + count, 0, HEAD);
	window->places[count] = (uint32_t)clean->len;
	window->count = count;
	for (size_t at = 0; window->places[at] < until; at++)
		if (scanner->has_anchor[bucket_of(window->letters + at, PATTERN_ANCHOR)] &&
		    window->places[at] >= scanner->done && !is_repeat(scanner, window->places[at])) {
			look_at(scanner, at, LEAD);
			look_at(scanner, at, PATTERN_ANCHOR);
		}
	if (at_end)
		return;
	clean->len = 2 * (size_t)PATTERN_REACH;
	memmove(clean->data, clean->data + until - PATTERN_REACH, clean->len + 1);
	scanner->done = PATTERN_REACH;
}

/*
 * What one error says about the machine applies to all errors. Each rule that matched is also a fact, under
 * its id.
 */
static void share_facts(struct log_reading *log)
{
	static const char *const shared[] = {"driver", "gpu", "toolkit", "torch_cuda"};

	for (size_t i = log->len; i--;) {
		const struct sighting *seen = &log->items[i];

		if (seen->is_guess)
			continue;
		environ_set(&log->facts, seen->row->items[0], "yes");
		for (size_t k = 0; k < COUNT(shared); k++)
			if (environ_get(&seen->values, shared[k]))
				environ_set(&log->facts, shared[k], environ_get(&seen->values, shared[k]));
	}
}

/* Takes at most CHUNK bytes. A length of 0 ends the log. */
static void feed(struct scanner *scanner, const char *bytes, size_t len)
{
	log_text_add(&scanner->text, bytes, len);
	if (!len)
		log_text_add(&scanner->text, "\n", 1);
	if (!len || scanner->text.clean.len >= CHUNK)
		look(scanner, !len);
	if (!len)
		share_facts(scanner->reading);
}

void log_scan_text(const struct log_rules *rules, const char *text, size_t len, struct log_reading *reading)
{
	scoped(scanner) scanner = {.rules = rules, .reading = reading};

	scanner_init(&scanner);
	for (size_t at = 0; at < len; at += CHUNK)
		feed(&scanner, text + at, MIN(len - at, CHUNK));
	feed(&scanner, "", 0);
}

int log_scan(const struct log_rules *rules, int fd, struct log_reading *reading, struct error *err)
{
	scoped(scanner) scanner = {.rules = rules, .reading = reading};
	auto_free char *buffer = xmalloc(CHUNK);

	scanner_init(&scanner);
	for (ssize_t got = 1; got;) {
		got = read(fd, buffer, CHUNK);
		if (got < 0)
			return error_from_errno(err, "cannot read the log");
		feed(&scanner, buffer, (size_t)got);
	}
	return 0;
}

void log_reading_clear(struct log_reading *reading)
{
	vec_each (sighting, reading)
		strv_clear(&sighting->values);
	strv_clear(&reading->facts);
	free(take(*reading).items);
}
