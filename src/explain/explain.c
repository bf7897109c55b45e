#include "explain/explain.h"
#include "base/environ.h"
#include "explain/answer.h"

enum {
	MOST_CAUSES = 3
};

/* Only the answers of the highest rank in the log are reported. */
enum rank {
	RANK_CAUSE,
	RANK_EFFECT,
	RANK_SIGN,
	RANK_GUESS,
	RANK_NOISE,
	RANK_NONE
};

void answers_clear(struct answers *answers)
{
	vec_each (answer, answers)
		answer_clear(answer);
	free(take(*answers).items);
}

/* A rule without a rank is a cause. */
static enum rank rank_of(const struct answer *answer)
{
	static const char *const names[] = {"cause", "effect", "sign", "guess", "noise"};
	const char *name = answer_cell(answer, "rank");
	enum rank rank = RANK_CAUSE;

	if (text_is(name, "aside"))
		return RANK_NOISE;
	while (rank < RANK_NONE && *name && !text_is(names[rank], name))
		rank++;
	return answer->is_guess && rank < RANK_GUESS ? RANK_GUESS : rank;
}

static void describe_name(struct answer *answer)
{
	const char *name = environ_get(&answer->values, "name");
	struct provided provided;

	if (!name || !providers_find(&answer->situation->rules.providers, name, &provided))
		return;
	strv_add(&answer->names, name);
	if (text_matches(name, "*.dll *.lib *.exe"))
		environ_set(&answer->values, "windows", "yes");
	environ_set(&answer->values, "kind", provided.kind);
	environ_set(&answer->values, "part", provided.part);
	environ_set(&answer->values, "title", provided.title);
	environ_set(&answer->values, "link", *provided.link ? provided.link : NULL);
}

/* Returns false if the rule's conditions do not hold, or if it is never reported. */
static bool answer_init(struct answer *answer, const struct situation *situation,
			const struct sighting *sighting)
{
	const struct table *errors = &situation->rules.stanzas;

	*answer = (struct answer){situation, sighting->row, .row = sighting->row,
				  .is_guess = sighting->is_guess};
	vec_each (value, &sighting->values)
		strv_add(&answer->values, *value);
	strv_split(&answer->values, table_cell(errors, answer->rule, "sets"), " \n");
	describe_name(answer);
	if (!answer_holds(answer, table_cell(errors, answer->rule, "when")))
		return false;
	for (const struct strv *row = answer->rule + 1;
	     row < errors->items + errors->len && stanza_is(row, "case"); row++)
		if (answer_holds(answer, table_cell(errors, row, "when"))) {
			answer->row = row;
			strv_split(&answer->values, table_cell(errors, row, "sets"), " \n");
			break;
		}
	return rank_of(answer) != RANK_NONE;
}

static bool outranks(const struct answer *a, const struct answer *b)
{
	return rank_of(a) != rank_of(b) ? rank_of(a) < rank_of(b) : a->row < b->row;
}

/* Keeps the best answer for each id, and merges the {name}s of answers from the same stanza. */
static void add_answer(struct answers *answers, struct answer *fresh)
{
	vec_each (answer, answers) {
		if (!text_is(answer->row->items[0], fresh->row->items[0]))
			continue;
		if (answer->row == fresh->row && answer->is_guess == fresh->is_guess) {
			vec_each (name, &fresh->names)
				strv_add_unique(&answer->names, *name);
		} else if (outranks(fresh, answer)) {
			answer_clear(answer);
			*answer = take(*fresh);
		}
		return;
	}
	*vec_push(answers) = take(*fresh);
}

/* Causes are in the log's order, since the first often leads to the others. Lower ranks give one answer. */
void answers_choose(struct answers *chosen, const struct situation *situation)
{
	scoped(answers) all = {0};
	struct answer *best = NULL;

	vec_each (sighting, &situation->log) {
		scoped(answer) answer = {0};

		if (answer_init(&answer, situation, sighting))
			add_answer(&all, &answer);
	}
	vec_each (answer, &all)
		if (rank_of(answer) == RANK_CAUSE && chosen->len < MOST_CAUSES)
			*vec_push(chosen) = take(*answer);
		else if (!best || outranks(answer, best))
			best = answer;
	if (best && !chosen->len)
		*vec_push(chosen) = take(*best);
}

/* The finding has a command if its first remedy is exactly the one that installs or selects a toolkit. */
static void add_finding(const struct answer *answer, bool first_remedy_only, struct findings *findings)
{
	auto_free char *get = advice_get(answer);
	scoped(strv) steps = {0};
	struct remedy remedy = {0};

	answer_clauses(answer, answer_cell(answer, "remedy"), &steps);

	const char *first = steps.len ? steps.items[0] : NULL;
	/* If the first remedy is a toolkit, the cause also says what is installed. */
	bool is_toolkit = first && get && strstr(first, get);
	auto_free char *cause =
		xasprintf("%s%s", answer_cell(answer, "cause"), is_toolkit ? "\n{installed}" : "");

	if (first)
		remedy.advice = first_remedy_only ? xstrdup(first) : strv_join(&steps, "; ");
	if (first && answer_holds(answer, "windows"))
		text_replace(&remedy.advice, answer_for_powershell(remedy.advice));
	if (text_is(first, get) && !answer_holds(answer, "already"))
		remedy.command = take(get);
	findings_add_remedy(findings, answer->row->items[0],
			    rank_of(answer) == RANK_NOISE ? SEVERITY_OK : SEVERITY_ERROR,
			    answer_text(answer, cause) ?: xstrdup(answer->row->items[0]), remedy);
}

static void conclude(const struct situation *situation, bool first_remedy_only, struct findings *findings)
{
	scoped(answers) answers = {0};

	answers_choose(&answers, situation);
	vec_each (answer, &answers)
		add_finding(answer, first_remedy_only, findings);
}

int explain_log(int fd, const struct roots *roots, struct reporter *reporter, struct findings *findings,
		struct error *err)
{
	scoped(situation) situation = {0};

	if (situation_init(&situation, err) < 0 || log_scan(&situation.rules, fd, &situation.log, err) < 0 ||
	    (situation.log.len && situation_add_machine(&situation, roots, reporter, err) < 0))
		return -1;
	conclude(&situation, false, findings);
	return 0;
}

int explain_text(const char *text, struct findings *findings, struct error *err)
{
	scoped(situation) situation = {0};

	if (situation_init(&situation, err) < 0)
		return -1;
	log_scan_text(&situation.rules, text, strlen(text), &situation.log);
	conclude(&situation, false, findings);
	return 0;
}

int explain_missing_libraries(const struct strv *sonames, const struct roots *roots,
			      struct reporter *reporter, struct remedy *remedy, struct error *err)
{
	scoped(situation) situation = {0};
	scoped(findings) findings = {0};

	if (situation_init(&situation, err) < 0 ||
	    situation_add_machine(&situation, roots, reporter, err) < 0)
		return -1;

	const struct strv *rule = rules_find(&situation.rules.stanzas, "library-missing");

	vec_each (soname, sonames) {
		struct sighting sighting = {.row = rule};

		/* The name may end up in a command. */
		if (rule && text_is_word(*soname, "_.+-")) {
			environ_set(&sighting.values, "name", *soname);
			*vec_push(&situation.log) = sighting;
		}
	}
	conclude(&situation, true, &findings);
	*remedy = findings.len ? take(findings.items[0].remedy) : (struct remedy){0};
	return 0;
}
