/* String helpers, and reading text files with BOMs, CRLF or UTF-16. */
#pragma once

#include "base/strbuf.h"
#include "base/strv.h"

/* NULL equals only NULL. */
bool text_is(const char *a, const char *b);
/* What follows `prefix`, or NULL. */
const char *text_after(const char *text, const char *prefix);
const char *text_after_nocase(const char *text, const char *prefix);
bool text_ends(const char *text, const char *suffix);
/* Whether one of the shell patterns, separated by spaces, matches. '*' matches '/' too. */
bool text_matches(const char *text, const char *patterns);
/* Letters, digits and the characters of `others`; not empty. */
bool text_is_word(const char *text, const char *others);
bool text_has_control(const char *text);
bool text_to_count(const char *text, int64_t *count);
/* Frees `*owner` and puts `text` there. */
void text_replace(char **owner, char *text);
char *text_trim(char *text);
/* Converts ASCII letters to lower case in place, and returns `text`. */
char *text_lower(char *text);
/* 64-bit FNV-1a, for the names of stored files. It does not resist deliberate collisions. */
uint64_t text_hash(const char *text);
/* Reads one UTF-8 character and moves past it. An invalid byte gives U+FFFD. */
uint32_t text_next_character(const char **text);
/*
 * Converts UTF-16 with a BOM, which Windows PowerShell's `>` writes, to ASCII; other characters become '?'.
 * Any other file is left as it is.
 */
void text_narrow(struct strbuf *file);
/* The lines of a file without its BOM, CRs, outer spaces, blank lines and '#' comment lines. */
void text_lines(struct strv *lines, const char *text);
/* For messages: at most 80 bytes, with anything but printable ASCII as \xNN. */
char *text_escape(const char *data, size_t len);
/*
 * A copy that is safe to print. Tabs and line ends become spaces. Other control characters, those that
 * reorder text, and bytes that are not UTF-8 become \xNN. The user and password of a URL become ***.
 */
char *text_printable(const char *text);
/* The number that a C header defines `macro` as, or -1. */
long text_macro(const char *header, const char *macro);
/* The candidate that `word` is a likely typing error for, or NULL. */
const char *text_nearest(const char *word, const struct strv *candidates);

struct short_text {
	char text[80];
};

/* "1.5 GiB"; use as text_size(n).text. */
struct short_text text_size(int64_t bytes);
/* The value of an environment variable; NULL if it is unset or empty. */
const char *setting(const char *name);
