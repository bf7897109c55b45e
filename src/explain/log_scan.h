/* Finding the known errors of a log, and what it tells of its machine, in one pass and constant memory. */
#pragma once

#include "explain/log_pattern.h"

/* The tables that say what to look for. */
struct log_rules {
	struct table errors, facts;
	struct providers providers;
	struct terms terms;
};

/* One for each rule that was seen, or for each {name} that it was seen with. In the log's order. */
struct sighting {
	const struct strv *row; /* of errors.tsv */
	struct strv values;     /* "KEY=value" */
	bool is_guess;          /* only a loose text of the rule was seen */
};

struct log_reading {
	VEC(struct sighting);
	struct strv facts; /* "KEY=value"; the first that the log gives */
};

void log_rules_init(struct log_rules *rules);
void log_rules_clear(struct log_rules *rules);

void log_scan_text(const struct log_rules *rules, const char *text, size_t len, struct log_reading *reading);
must_check int log_scan(const struct log_rules *rules, int fd, struct log_reading *reading,
			struct error *err);
void log_reading_clear(struct log_reading *reading);
