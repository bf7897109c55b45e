/*
 * What is said of one error: the values that were read or are worked out for it, and the sentences of
 * share/errors.tsv and share/phrases.tsv with those filled in. What the log says of its machine goes before
 * what this machine is.
 */
#pragma once

#include "choose/choose.h"
#include "explain/log_scan.h"
#include "host/compat.h"
#include "project/installed.h"
#include "select/selection.h"

/* What a driver is taken to serve where nothing tells. */
#define COMMON_CUDA "12.6"

/* All that answers draw on. Without situation_add_machine, the log is all that is known. */
struct situation {
	struct log_rules rules;
	struct log_reading log;
	struct table phrases;
	struct compat compat;
	struct prefixes installed;
	struct selection selection;
	struct installed python;
	struct project project; /* empty if the log is from another machine */
};

struct answer {
	const struct situation *situation;
	const struct strv *rule,
		*row;       /* of errors.tsv: the rule that was seen, and the case of it that holds */
	struct strv values; /* "KEY=value" */
	struct strv names;  /* every {name} that was seen with this case */
	bool is_guess;
};

void situation_init(struct situation *situation);
/* Adds the facts of this machine, unless the log is plainly another's. */
must_check int situation_add_machine(struct situation *situation, const struct roots *roots,
				     struct reporter *reporter, struct error *err);
void situation_clear(struct situation *situation);

/* A cell of its case, or else of its rule. */
const char *answer_cell(const struct answer *answer, const char *column);
/* NULL if it is not known. */
char *answer_value(const struct answer *answer, const char *key);
struct version answer_version(const struct answer *answer, const char *key);
/* Whether the conditions of a `when` cell hold. */
bool answer_holds(const struct answer *answer, const char *conditions);
/* Fills in each {key}, and leaves out the clauses that have an unknown one. NULL if none is left. */
char *answer_text(const struct answer *answer, const char *text);
/* Writes "export A=b", "A=b COMMAND" and "unset A" as PowerShell does. */
char *answer_for_powershell(const char *remedy);
void answer_clear(struct answer *answer);

/* The driver and GPU that the log or this machine has. It borrows the tables, so do not clear it. */
struct machine advice_machine(const struct answer *answer);
/* The values that are worked out, each under its function's name without "advice_". */
char *advice_get(const struct answer *answer);
char *advice_wanted(const struct answer *answer);
char *advice_oldest(const struct answer *answer);
char *advice_serves(const struct answer *answer);
char *advice_already(const struct answer *answer);
char *advice_compiler(const struct answer *answer);
char *advice_gcc_toolkit(const struct answer *answer);
char *advice_torch_refit(const struct answer *answer);
