/*
 * Cleans a log for matching: printable ASCII in trimmed lines with single spaces, without colours and without
 * the timestamp, rank or service name that starts every line. UTF-16 needs no decoder: patterns are ASCII.
 */
#pragma once

#include "base/strbuf.h"

enum {
	LOG_LINE = 4096, /* a longer line is taken in pieces */
	LOG_PREFIX = 200
};

/* Starts as all zero. The caller removes what it has read from the front of `clean`, and clears it. */
struct log_text {
	struct strbuf clean;
	char line[LOG_LINE + 1], previous[LOG_PREFIX + 1];
	size_t len;
	bool in_long_line;
};

/* A line reaches `clean` when it ends, so the caller adds a newline at the end of the log. */
void log_text_add(struct log_text *text, const char *bytes, size_t len);
