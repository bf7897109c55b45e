/* Finds the known errors in a log, and facts about its machine, in one pass and constant memory. */
#pragma once

#include "explain/log_pattern.h"
#include "explain/rules.h"

#define STATUSES 1000

/* What to look for. A scan relinks the needles, so only one can run at a time. */
struct log_rules {
	struct table stanzas;
	struct providers providers;
	struct terms terms;
	VEC(struct needle);
	const struct strv *by_status[STATUSES]; /* the rule for each CUDA error code */
};

/* One for each rule that matched, or for each {name} that it matched. In the log's order. */
struct sighting {
	const struct strv *row; /* the rule */
	struct strv values;     /* "KEY=value" */
	bool is_guess;          /* only a pattern that starts with ? matched */
};

struct log_reading {
	VEC(struct sighting);
	struct strv facts; /* "KEY=value"; the first value of a key counts */
};

must_check int log_rules_init(struct log_rules *rules, struct error *err);
void log_rules_clear(struct log_rules *rules);

void log_scan_text(const struct log_rules *rules, const char *text, size_t len, struct log_reading *reading);
must_check int log_scan(const struct log_rules *rules, int fd, struct log_reading *reading,
			struct error *err);
void log_reading_clear(struct log_reading *reading);
