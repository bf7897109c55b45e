/*
 * A log as it was meant to be read: printable ASCII in trimmed lines with single spaces, without colours and
 * without the time, rank or service that stands before every line. UTF-16 needs no decoder, since every text
 * that is looked for is ASCII.
 */
#pragma once

#include "base/strbuf.h"

enum {
	LOG_LINE = 4096, /* a longer line is taken in pieces */
	LOG_PREFIX = 200
};

/* All zero is ready. The caller takes what it has read off the front of `clean`. */
struct log_text {
	struct strbuf clean;
	char line[LOG_LINE + 1], previous[LOG_PREFIX + 1];
	size_t len;
	bool in_long_line;
};

void log_text_add(struct log_text *text, const char *bytes, size_t len);
void log_text_end(struct log_text *text);
void log_text_clear(struct log_text *text);
