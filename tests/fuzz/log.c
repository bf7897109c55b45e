#include "explain/explain.h"
#include "explain/log_scan.h"
#include "fuzz.h"

FUZZ
{
	static struct log_rules rules;
	scoped(log_reading) reading = {0};
	scoped(findings) findings = {0};

	if (!rules.len && log_rules_init(&rules, err) < 0)
		abort();
	log_scan_text(&rules, text, len, &reading);
	/* What is read from a log may stand in a command. */
	vec_each (sighting, &reading)
		vec_each (value, &sighting->values)
			assert(text_is_word(*value, "=_.+-/:"));
	if (reading.len && explain_text(text, &findings, err) < 0)
		abort();
}
