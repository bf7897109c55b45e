#include "explain/log_pattern.h"
#include "base/environ.h"
#include "explain/rules.h"
#include "model/gpu_target.h"

#include <ctype.h>
#include <sys/param.h>

#define DIGITS "0123456789"

enum {
	GAP = 240,
	WORD = 400,
	NEAR = 3 /* words */
};

static void add_choices(struct strv *texts, const char *text)
{
	const char *open = strchr(text, '['), *close = open ? strchr(open, ']') : NULL;
	auto_free char *inside = close ? xstrndup(open + 1, (size_t)(close - open - 1)) : NULL;
	scoped(strv) choices = {0};

	if (!close) {
		strv_add(texts, text);
		return;
	}
	strv_fields(&choices, inside, "|");
	vec_each (choice, &choices) {
		auto_free char *chosen = xasprintf("%.*s%s%s", (int)(open - text), text, *choice, close + 1);

		add_choices(texts, chosen);
	}
}

static char *letters_of(const char *text, size_t len)
{
	char *letters = xcalloc(len + 1, 1), *end = letters;

	for (size_t i = 0; i < len; i++)
		if (isalnum((unsigned char)text[i]))
			*end++ = (char)tolower((unsigned char)text[i]);
	return letters;
}

static void add_cell(struct strv *texts, const char *cell)
{
	scoped(strv) written = {0};

	strv_split(&written, cell, "\n");
	vec_each (text, &written)
		add_choices(texts, *text);
}

void terms_init(struct terms *terms, const struct table *stanzas)
{
	vec_each (row, stanzas) {
		struct term term = {.name = row->items[0]};
		scoped(strv) ways = {0};

		if (!stanza_is(row, "term"))
			continue;
		add_cell(&ways, table_cell(stanzas, row, "match"));
		vec_each (way, &ways)
			strv_add_owned(&term.letters, letters_of(*way, strlen(*way)));
		vec_each (letters, &term.letters)
			term.initials |= 1U << (**letters & 31);
		strv_sort(&term.letters);
		*vec_push(terms) = term;
	}
}

void terms_clear(struct terms *terms)
{
	vec_each (term, terms)
		strv_clear(&term->letters);
	free(take(*terms).items);
}

/* `text` is at "{@name}". */
static const struct term *term_at(const struct terms *terms, const char *text)
{
	vec_each (term, terms) {
		const char *rest = text_after(text + strlen("{@"), term->name);

		if (rest && *rest == '}')
			return term;
	}
	return NULL;
}

static size_t letters_before(const char *text, const char *place)
{
	size_t count = 0;

	for (bool in_value = false; text < place; text++) {
		in_value = *text == '{' || (in_value && *text != '}');
		count += !in_value && isalnum((unsigned char)*text);
	}
	return count;
}

void pattern_texts(struct strv *texts, const char *cell, const struct terms *terms)
{
	scoped(strv) chosen = {0};

	add_cell(&chosen, cell);
	vec_each (text, &chosen) {
		const char *open = strstr(*text, "{@");
		const struct term *term =
			open && letters_before(*text, open) < PATTERN_ANCHOR ? term_at(terms, open) : NULL;
		int len = term ? (int)(open - *text) : 0;
		/*
		 * After a short word such as "GPU" the term completes the anchor, so no ^ may come between.
		 */
		bool is_first = !letters_before(*text, *text + len);

		if (!term)
			strv_add(texts, *text);
		for (size_t i = 0; term && i < term->letters.len; i++)
			strv_add_owned(texts, xasprintf("%.*s%s%s^%s", len, *text, is_first ? "^" : "",
							term->letters.items[i], strchr(open, '}') + 1));
	}
}

static void parse_value(const char *text, struct pattern *pattern)
{
	size_t key_len = strcspn(text, ":}"), len = strcspn(text, "}");
	char *key = xstrndup(text, key_len);
	char *type = key_len < len ? xstrndup(text + key_len + 1, len - key_len - 1) : xstrdup("");
	bool is_word = text_is(key, "name") || text_is(type, "word");
	struct step step = {is_word ? STEP_WORD : STEP_NUMBER, key, .type = type};

	if (is_word && !pattern->len && !pattern->leading.text)
		pattern->leading = step;
	else
		*vec_push(pattern) = step;
}

static bool parse_braces(const char *text, const struct terms *terms, struct pattern *pattern)
{
	if (text[1] == '=')
		*vec_push(pattern) =
			(struct step){STEP_MARKS, .text = xstrndup(text + 2, strcspn(text + 2, "}"))};
	else if (text[1] != '@')
		parse_value(text + 1, pattern);
	else if (term_at(terms, text))
		*vec_push(pattern) = (struct step){STEP_TERM, .term = term_at(terms, text)};
	else
		return false;
	return true;
}

static void parse_sign(char sign, struct pattern *pattern)
{
	if (sign == '^' && !pattern->len)
		pattern->starts_word = true;
	else if (sign == '~' && !pattern->len)
		pattern->leads_from_afar = true;
	else
		*vec_push(pattern) = (struct step){.kind = sign == '^'   ? STEP_EDGE
							   : sign == '$' ? STEP_TAIL
							   : sign == '~' ? STEP_NEAR
									 : STEP_GAP};
}

bool pattern_parse(const char *text, const struct terms *terms, struct pattern *pattern)
{
	pattern->is_guess = *text == '?';
	while (*text) {
		size_t len = strcspn(text, "*~^${");
		auto_free char *letters = letters_of(text, len);

		if (*letters)
			*vec_push(pattern) = (struct step){.kind = STEP_LETTERS, .text = take(letters)};
		text += len;
		if (*text == '{') {
			if (!strchr(text, '}') || !parse_braces(text, terms, pattern))
				return false;
			text = strchr(text, '}') + 1;
		} else if (*text) {
			parse_sign(*text++, pattern);
		}
	}
	return pattern->len && pattern->items[0].kind == STEP_LETTERS &&
	       strlen(pattern->items[0].text) >= PATTERN_ANCHOR;
}

void pattern_clear(struct pattern *pattern)
{
	vec_each (step, pattern) {
		free(step->text);
		free(step->type);
	}
	free(pattern->leading.text);
	free(pattern->leading.type);
	free(take(*pattern).items);
}

struct match {
	const struct pattern *pattern;
	const struct log_window *window;
	struct strv *values;
};

static bool match_from(const struct match *match, size_t step, size_t at);

/* The first letter at or after a place in the text. */
static size_t letter_after(const struct log_window *window, size_t at, const char *place)
{
	while (at < window->count && window->text + window->places[at] < place)
		at++;
	return at;
}

static struct version convert(struct version number, const char *type)
{
	int first = number.part[0];

	if (text_is(type, "ptx"))
		return gpu_ptx_cuda(number);
	if (!*type || number.count > 1)
		return text_is(type, "cuda") ? version_cut(number, 2) : number;
	if (text_is(type, "cudnn")) {
		int major = first >= 10000 ? 10000 : 1000;

		return first < 1000 ? number
				    : (struct version){3, {first / major, first % major / 100, first % 100}};
	}
	if (first >= 1000)
		return text_is(type, "cuda") ? version_from_cuda(first)
					     : (struct version){2, {first / 100, first % 100 / 10}};
	if (first >= 200 && text_is(type, "sm"))
		first /= 10;
	return first < 20 ? number : (struct version){2, {first / 10, first % 10}};
}

/* Whether the next line starts with the rest of a wrapped number, and not with a date or time. */
static bool continues_number(const char *next)
{
	size_t len = strspn(next, DIGITS ".");

	return len && len <= 6 && !strchr("-:/%", next[len] ?: ' ') && !isalpha((unsigned char)next[len]);
}

/* Reads "12.4", "12_4" and cuDNN's "(8, 5, 0)", across a line break if `wrapped`. */
static const char *read_number(const char *at, const char *type, bool wrapped, struct version *number)
{
	char digits[40];
	size_t len = 0;

	for (; len + 1 < sizeof(digits); at++) {
		bool is_comma = *at == ',' && text_is(type, "cudnn");

		if (isdigit((unsigned char)*at) || *at == '.')
			digits[len++] = *at;
		else if (is_comma || (*at == '_' && isdigit((unsigned char)at[1])))
			digits[len++] = '.';
		else if (!(*at && isspace((unsigned char)*at) && at[-1] == ',') &&
			 !(*at == '\n' && wrapped && continues_number(at + 1)))
			break;
	}
	digits[len] = '\0';
	*number = convert(version_of(digits), type);
	return at;
}

static bool match_number(const struct match *match, size_t step, size_t at)
{
	const struct step *wanted = &match->pattern->items[step];
	const struct log_window *window = match->window;

	if (!isdigit((unsigned char)window->letters[at]))
		return false;
	for (int wrapped = 1; wrapped >= 0; wrapped--) {
		struct version number;
		const char *end =
			read_number(window->text + window->places[at], wanted->type, wrapped, &number);

		if (number.count && match_from(match, step + 1, letter_after(window, at, end))) {
			environ_set(match->values, wanted->text, version_text(number).text);
			return true;
		}
	}
	return false;
}

/* The characters of paths, symbols and CMake's targets. None of them means anything to a shell. */
static inline bool in_word(const char *at, const char *text)
{
	if (*at == ':')
		return at[1] == ':' || (at > text && at[-1] == ':');
	return ((*at | 0x20) >= 'a' && (*at | 0x20) <= 'z') || (*at >= '0' && *at <= '9') || *at == '_' ||
	       *at == '.' || *at == '+' || *at == '-' || *at == '/' || *at == '\\';
}

/* Whether a word ends before a letter. Paths and names such as cuda_utils are one word. */
static inline bool is_edge(const struct log_window *window, size_t at)
{
	if (!at || at >= window->count)
		return true;
	for (size_t i = window->places[at - 1] + 1; i < window->places[at]; i++)
		if (!in_word(window->text + i, window->text))
			return true;
	return false;
}

/* Whether a line, a sentence or make's "[target]" ends before a letter. */
static bool ends_clause(const struct log_window *window, size_t at)
{
	for (size_t i = at ? window->places[at - 1] + 1 : 0; i < window->places[at]; i++)
		if (window->text[i] == '\n' || window->text[i] == ']' || window->text[i] == ';' ||
		    window->text[i] == '|' ||
		    (window->text[i] == '.' && window->text[i + 1] == ' ' && i && window->text[i - 1] != '.'))
			return true;
	return !at;
}

static size_t word_end(const struct log_window *window, size_t at)
{
	for (size_t last = at + WORD; at < last && !is_edge(window, at);)
		at++;
	return at;
}

/* A long log repeats its words, and a look-up costs far more than a hash. The lowest bit is the answer. */
static bool is_known(const struct log_window *window, const char *word)
{
	uint64_t hash = 0;

	for (const char *c = word; *c; c++)
		hash = (hash ^ (unsigned char)*c) * 0x9e3779b97f4a7c15U;

	uint64_t *slot = &window->looked_up[hash >> (64 - LOOKED_UP_BITS)];

	if (*slot >> 1 != hash >> 1)
		*slot = (hash & ~(uint64_t)1) | providers_know(window->providers, word);
	return *slot & 1;
}

/* Copies a word without line breaks and final dots. Returns whether the step accepts it. */
static bool take_word(const struct match *match, const struct step *wanted, const char *from, const char *to,
		      char *word)
{
	size_t len = 0;

	for (; from < to && len < WORD; from++)
		if (*from != '\n')
			word[len++] = (char)(*from == '\\' ? '/' : *from);
	while (len && word[len - 1] == '.')
		len--;
	word[len] = '\0';
	if (text_is(wanted->type, "file") && !strpbrk(word, ".:") && !text_after(word, "-l"))
		return false;
	return len && (!text_is(wanted->text, "name") || is_known(match->window, word));
}

/* A word may be wrapped: if it does not match, it is tried again joined to the next line. */
static bool match_word(const struct match *match, size_t step, size_t at)
{
	const struct log_window *window = match->window;
	const struct step *wanted = &match->pattern->items[step];
	const char *text = window->text, *from = text + window->places[at], *to = from;
	char word[WORD + 1];

	while (from > text + window->places[at - 1] + 1 && in_word(from - 1, text))
		from--;
	for (int lines = 0; lines < 3 && (!lines || *to++ == '\n'); lines++) {
		while (to - from < WORD && in_word(to, text))
			to++;
		if (take_word(match, wanted, from, to, word) &&
		    match_from(match, step + 1, letter_after(window, at, to))) {
			environ_set(match->values, wanted->text, word);
			return true;
		}
	}
	return false;
}

static bool match_leading(const struct match *match, size_t at, char *word)
{
	const struct log_window *window = match->window;
	const char *text = window->text;
	const char *to = at ? text + window->places[at - 1] + 1 : text, *from = to;

	if (to == text + window->places[at])
		return false;
	for (int lines = 0; lines < 3 && (!lines || (from > text && *--from == '\n')); lines++) {
		while (from > text && to - from < WORD && in_word(from - 1, text))
			from--;
		if (take_word(match, &match->pattern->leading, from, to, word))
			return true;
	}
	return false;
}

static bool match_leading_from_afar(const struct match *match, size_t at, char *word)
{
	for (int words = 0; words <= NEAR && !ends_clause(match->window, at); words++) {
		if (match_leading(match, at, word))
			return true;
		for (size_t from = at--; from - at < WORD && !is_edge(match->window, at);)
			at--;
	}
	return false;
}

static bool match_near(const struct match *match, size_t step, size_t at)
{
	const struct log_window *window = match->window;

	for (int words = 0; words <= NEAR && at < window->count && !ends_clause(window, at); words++) {
		if (match_from(match, step + 1, at))
			return true;
		at = word_end(window, at + 1);
	}
	return false;
}

/* The first of a term's phrasings that starts with `letters`. An exact match sorts first. */
static const char *way_starting(const struct term *term, const char *letters, size_t len)
{
	size_t low = 0, high = term->letters.len;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (strncmp(term->letters.items[middle], letters, len) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low < term->letters.len && strncmp(term->letters.items[low], letters, len) == 0
		       ? term->letters.items[low]
		       : NULL;
}

static bool match_term(const struct match *match, size_t step, size_t at)
{
	const struct log_window *window = match->window;
	const struct term *term = match->pattern->items[step].term;

	if (!(term->initials >> (window->letters[at] & 31) & 1) || !is_edge(window, at) ||
	    ends_clause(window, at))
		return false;
	for (size_t end = at; end < window->count;) {
		end = word_end(window, end + 1);

		const char *way = way_starting(term, window->letters + at, end - at);

		if (!way)
			break;
		if (!way[end - at] && match_from(match, step + 1, end))
			return true;
	}
	return false;
}

static bool match_gap(const struct match *match, size_t step, size_t at)
{
	const struct step *next = step + 1 < match->pattern->len ? &match->pattern->items[step + 1] : NULL;
	const char *letters = match->window->letters,
		   *wanted = next && next->kind == STEP_LETTERS ? next->text : "";
	size_t len = strlen(wanted), end = MIN(at + GAP + len, match->window->count);

	for (const char *found; at < end && (found = memmem(letters + at, end - at, wanted, len)); at++) {
		at = (size_t)(found - letters);
		if (match_from(match, step + 1, at))
			return true;
	}
	return false;
}

/* Whether `marks` occur just before a letter. Empty marks mean that another letter comes just before it. */
static bool has_marks(const struct log_window *window, size_t at, const char *marks)
{
	size_t from = window->places[at - 1] + 1;

	if (!*marks)
		return window->places[at] == from;
	return memmem(window->text + from, window->places[at] - from, marks, strlen(marks));
}

static bool match_from(const struct match *match, size_t step, size_t at)
{
	const struct log_window *window = match->window;
	const struct step *wanted = &match->pattern->items[step];

	/* "error 35" is not "error 350". */
	if (step == match->pattern->len) {
		const char *last = window->text + window->places[at - 1];

		return wanted[-1].kind != STEP_LETTERS || !isdigit((unsigned char)last[0]) ||
		       !isdigit((unsigned char)last[1]);
	}
	if (wanted->kind == STEP_MARKS)
		return has_marks(window, at, wanted->text) && match_from(match, step + 1, at);
	if (wanted->kind == STEP_EDGE)
		return is_edge(window, at) && match_from(match, step + 1, at);
	if (wanted->kind == STEP_TAIL)
		return match_from(match, step + 1, word_end(window, at));
	if (at >= window->count)
		return false;
	if (wanted->kind == STEP_TERM)
		return match_term(match, step, at);
	if (wanted->kind == STEP_NEAR)
		return match_near(match, step, at);
	if (wanted->kind == STEP_NUMBER)
		return match_number(match, step, at);
	if (wanted->kind == STEP_WORD)
		return match_word(match, step, at);
	if (wanted->kind == STEP_GAP)
		return match_gap(match, step, at);
	for (const char *letter = wanted->text; *letter; letter++)
		if (window->letters[at++] != *letter)
			return false;
	return match_from(match, step + 1, at);
}

bool pattern_match(const struct pattern *pattern, const struct log_window *window, size_t at,
		   struct strv *values)
{
	struct match match = {pattern, window, values};
	char word[WORD + 1];

	if ((pattern->starts_word && !is_edge(window, at)) || !match_from(&match, 0, at))
		return false;
	if (!pattern->leading.text)
		return true;
	if (!(pattern->leads_from_afar ? match_leading_from_afar : match_leading)(&match, at, word))
		return false;
	environ_set(values, pattern->leading.text, word);
	return true;
}
