/*
 * The patterns in the rules' `match` fields, and whether one matches at a place in a log. Only letters and
 * digits are compared, ignoring case, so wrapping, quotes and punctuation never matter. docs/error-rules.md
 * has the syntax.
 */
#pragma once

#include "explain/provider.h"

enum {
	LOOKED_UP_BITS = 10,
	PATTERN_ANCHOR = 4,  /* the letters that every pattern starts with, after any leading word */
	PATTERN_REACH = 4096 /* no pattern reads further from its place, on either side */
};

/* A stretch of clean text, its letters and digits in lower case, and the offset of each in the text. */
struct log_window {
	const char *text;
	char *letters;
	uint32_t *places; /* one more than there are letters */
	size_t count;
	const struct providers *providers;
	uint64_t *looked_up; /* a cache of providers_know; all zero at first */
};

/* The many ways to say one thing, such as "not found". */
struct term {
	const char *name;
	struct strv letters; /* of each phrasing, sorted */
	uint32_t initials;   /* a bit for each phrasing's first letter */
};

struct terms {
	VEC(struct term);
};

struct step {
	enum step_kind {
		STEP_LETTERS,
		STEP_MARKS,
		STEP_EDGE,
		STEP_TAIL,
		STEP_NEAR,
		STEP_GAP,
		STEP_TERM,
		STEP_NUMBER,
		STEP_WORD
	} kind;
	char *text; /* the letters, or the key that the value is kept under */
	char *type; /* of a number: "", "cuda", "sm", "cudnn" or "ptx"; of a name: "" or "file" */
	const struct term *term;
};

struct pattern {
	struct step leading; /* a word to read before the first step, if its text is set */
	VEC(struct step);
	bool leads_from_afar; /* a few other words may follow the leading word */
	bool starts_word;
	bool is_guess;
};

/* Reads the `term` stanzas. The table must outlive them. */
void terms_init(struct terms *terms, const struct table *stanzas);
void terms_clear(struct terms *terms);

/* Adds the patterns of a `match` field, expanding every "[a|b]", and any term within the anchor. */
void pattern_texts(struct strv *texts, const char *cell, const struct terms *terms);
/* False if it lacks an anchor or has an unknown term; the caller clears it either way. */
bool pattern_parse(const char *text, const struct terms *terms, struct pattern *pattern);
/* On a match at letter `at`, sets what was read in `values`, as in an environment. */
bool pattern_match(const struct pattern *pattern, const struct log_window *window, size_t at,
		   struct strv *values);
void pattern_clear(struct pattern *pattern);
