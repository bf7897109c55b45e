/*
 * The answer to one error: its rule, the values that were read from the log or computed, and the rule's
 * sentences with those values filled in. Facts from the log take precedence over facts about this machine.
 */
#pragma once

#include "choose/choose.h"
#include "explain/log_scan.h"
#include "host/compat.h"
#include "project/installed.h"
#include "select/selection.h"

/* The CUDA version that an unknown driver is assumed to support. */
#define COMMON_CUDA "12.6"

/* Everything that answers depend on. Until situation_add_machine, only the log is known. */
struct situation {
	struct log_rules rules;
	struct log_reading log;
	struct compat compat;
	struct prefixes installed;
	struct selection selection;
	struct installed python;
	struct project project; /* empty if the log is from another machine */
};

struct answer {
	const struct situation *situation;
	const struct strv *rule; /* the rule that matched */
	const struct strv *row;  /* its first case whose conditions hold, or else the rule */
	struct strv values;      /* "KEY=value" */
	struct strv names;       /* every {name} that was seen with this case */
	bool is_guess;
};

struct answers {
	VEC(struct answer);
};

must_check int situation_init(struct situation *situation, struct error *err);
/* Adds the facts of this machine, unless the log clearly comes from another one. */
must_check int situation_add_machine(struct situation *situation, const struct roots *roots,
				     struct reporter *reporter, struct error *err);
void situation_clear(struct situation *situation);

/* Chooses which of the errors in the log to report. */
void answers_choose(struct answers *chosen, const struct situation *situation);
void answers_clear(struct answers *answers);

/* A field of its case, or else of its rule. */
const char *answer_cell(const struct answer *answer, const char *column);
/* NULL if it is not known. */
char *answer_value(const struct answer *answer, const char *key);
struct version answer_version(const struct answer *answer, const char *key);
/* Whether the conditions of a `when` field hold. */
bool answer_holds(const struct answer *answer, const char *conditions);
/* Fills in each {key}, and adds the lines of `text` that have no unknown key. */
void answer_clauses(const struct answer *answer, const char *text, struct strv *clauses);
/* The same as one sentence; NULL if no clause is left. */
char *answer_text(const struct answer *answer, const char *text);
/* Writes "export A=b", "A=b COMMAND" and "unset A" as PowerShell does. */
char *answer_for_powershell(const char *remedy);
void answer_clear(struct answer *answer);

/* The driver and GPU that the log or this machine has. It borrows the tables, so do not clear it. */
struct machine advice_machine(const struct answer *answer);
/* The computed values: advice_get is {get}, and so on. */
char *advice_get(const struct answer *answer);
char *advice_wanted(const struct answer *answer);
char *advice_oldest(const struct answer *answer);
char *advice_serves(const struct answer *answer);
char *advice_already(const struct answer *answer);
char *advice_compiler(const struct answer *answer);
char *advice_gcc_toolkit(const struct answer *answer);
char *advice_torch_refit(const struct answer *answer);
