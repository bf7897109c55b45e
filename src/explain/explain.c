#include "explain/explain.h"
#include "base/environ.h"
#include "explain/answer.h"

enum {
	MOST_CAUSES = 3
};

/* Only the answers of the first rank that has any are given. */
enum rank {
	RANK_CAUSE,
	RANK_EFFECT,
	RANK_SIGN,
	RANK_GUESS,
	RANK_NOISE,
	RANK_NONE
};

struct answers {
	VEC(struct answer);
};

static void answers_clear(struct answers *answers)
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

/* What one error tells of the machine holds for all, and each rule that was surely seen is a fact under its
 * id. */
static void share_facts(struct log_reading *log)
{
	static const char *const shared[] = {"driver", "gpu", "toolkit", "torch_cuda"};

	for (size_t i = log->len; i--;) {
		if (log->items[i].is_guess)
			continue;
		environ_set(&log->facts, log->items[i].row->items[0], "yes");
		for (size_t k = 0; k < COUNT(shared); k++)
			if (environ_get(&log->items[i].values, shared[k]))
				environ_set(&log->facts, shared[k],
					    environ_get(&log->items[i].values, shared[k]));
	}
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

/* A rule's cases are the rows below it that have no texts. The first whose conditions hold is taken. */
static bool answer_init(struct answer *answer, const struct situation *situation,
			const struct sighting *sighting)
{
	const struct table *errors = &situation->rules.errors;

	*answer = (struct answer){situation, sighting->row, .row = sighting->row,
				  .is_guess = sighting->is_guess};
	vec_each (value, &sighting->values)
		strv_add(&answer->values, *value);
	strv_split(&answer->values, table_cell(errors, answer->rule, "sets"), " ");
	describe_name(answer);
	if (!answer_holds(answer, table_cell(errors, answer->rule, "when")))
		return false;
	for (const struct strv *row = answer->rule + 1;
	     row < errors->items + errors->len && !*table_cell(errors, row, "texts"); row++)
		if (answer_holds(answer, table_cell(errors, row, "when"))) {
			answer->row = row;
			strv_split(&answer->values, table_cell(errors, row, "sets"), " ");
			break;
		}
	return rank_of(answer) != RANK_NONE;
}

static bool outranks(const struct answer *a, const struct answer *b)
{
	return rank_of(a) != rank_of(b) ? rank_of(a) < rank_of(b) : a->row < b->row;
}

/* There is one answer of an id: the best, with the names of all that were answered alike. */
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

static void add_finding(const struct answer *answer, struct findings *findings)
{
	const char *written = answer_cell(answer, "remedy");
	bool has_range = *answer_cell(answer, "from") || *answer_cell(answer, "to");
	char *remedy = answer_text(answer, !*written && has_range ? "{get}" : written);
	auto_free char *get = advice_get(answer);
	/* Where the first remedy is a toolkit, what is installed belongs to the cause. */
	bool is_toolkit = remedy && get && memmem(remedy, strcspn(remedy, ";"), get, strlen(get));
	auto_free char *cause =
		xasprintf("%s%s", answer_cell(answer, "cause"), is_toolkit ? "; {installed}" : "");

	if (remedy && answer_holds(answer, "windows"))
		text_replace(&remedy, answer_for_powershell(remedy));
	findings_add(findings, answer->row->items[0],
		     rank_of(answer) == RANK_NOISE ? SEVERITY_OK : SEVERITY_ERROR,
		     answer_text(answer, cause) ?: xstrdup(answer->row->items[0]), remedy);
}

/* Causes come in the log's order, since the first often brings the others. Of the lower ranks the best is
 * enough. */
static void conclude(const struct situation *situation, struct findings *findings)
{
	scoped(answers) answers = {0};
	const struct answer *best = NULL;

	vec_each (sighting, &situation->log) {
		scoped(answer) answer = {0};

		if (answer_init(&answer, situation, sighting))
			add_answer(&answers, &answer);
	}
	vec_each (answer, &answers) {
		if (rank_of(answer) == RANK_CAUSE && findings->len < MOST_CAUSES)
			add_finding(answer, findings);
		if (!best || outranks(answer, best))
			best = answer;
	}
	if (best && !findings->len)
		add_finding(best, findings);
}

int explain_log(int fd, const struct roots *roots, struct reporter *reporter, struct findings *findings,
		struct error *err)
{
	scoped(situation) situation = {0};

	situation_init(&situation);
	if (strv_has(&situation.rules.errors.columns, "advisor"))
		report(reporter, "the column 'advisor' of errors.tsv in CUDAENV_DATA is not read: "
				 "write the remedy in 'remedy', as docs/explain.md describes");
	if (log_scan(&situation.rules, fd, &situation.log, err) < 0)
		return -1;
	share_facts(&situation.log);
	if (situation.log.len && situation_add_machine(&situation, roots, reporter, err) < 0)
		return -1;
	conclude(&situation, findings);
	return 0;
}

char *explain_cause(const char *text)
{
	scoped(situation) situation = {0};
	scoped(findings) findings = {0};

	situation_init(&situation);
	log_scan_text(&situation.rules, text, strlen(text), &situation.log);
	share_facts(&situation.log);
	conclude(&situation, &findings);
	return findings.len && findings.items[0].severity == SEVERITY_ERROR ? take(findings.items[0].message)
									    : NULL;
}
