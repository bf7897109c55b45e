/* Asking the sources in order, and falling back to the next when one cannot answer. */
#include "source/source.h"

struct round {
	struct error failure; /* the one to report if no source does better */
	struct error last;    /* why the previous source failed */
	bool answered, asked;
};

static void note_failure(struct round *round, struct source *source, const struct error *err)
{
	source->unreachable = err->kind == ERROR_UNREACHABLE;
	if (source->kind->is_incidental && source->owner->len > 1)
		return;
	round->last = *err;
	round->asked = true;
	/* "Not found" is more useful to report than "unreachable". */
	if (!*round->failure.message || (round->failure.kind != ERROR_MISSING && err->kind == ERROR_MISSING))
		round->failure = *err;
}

static int take_turn(struct round *round, struct source *source, const struct question *question,
		     struct error *err)
{
	struct error before = take(round->last);

	if (before.kind == ERROR_UNREACHABLE)
		report(source->owner->reporter, "%s; trying %s", before.message, source->shown);

	int settled = question->ask(source, question->context, err);

	if (settled >= 0) {
		round->answered = true;
		if (before.kind == ERROR_MISSING && !question->complete_last)
			report(source->owner->reporter, "%s; taking it from %s", before.message,
			       source->shown);
		return settled;
	}
	/* Its token may have expired, and it may not be the address that the receipt means. */
	if (err->kind == ERROR_REFUSED && source->is_candidate)
		err->kind = ERROR_UNREACHABLE;
	if (err->kind != ERROR_MISSING && err->kind != ERROR_UNREACHABLE)
		return -1;
	note_failure(round, source, err);
	return 0;
}

static bool any_is_left(const struct sources *sources, const struct question *question)
{
	vec_each (source, sources)
		if (!source->unreachable && !source->kind->is_incidental &&
		    !(question->needs_exact_release && source->kind->knows_minors))
			return true;
	return false;
}

int sources_ask(struct sources *sources, struct question question, struct error *err)
{
	struct round round = {0};
	bool skips_unreachable = any_is_left(sources, &question);

	for (int late = 0; late < 2; late++)
		vec_each (source, sources) {
			if (late != (question.complete_last && source->kind->is_complete) ||
			    (source->unreachable && skips_unreachable) ||
			    (question.needs_exact_release && source->kind->knows_minors && round.asked))
				continue;

			int settled = take_turn(&round, source, &question, err);

			if (settled)
				return settled;
		}
	/* The earlier ones were reported when the next source was tried. */
	if (!round.answered && round.last.kind == ERROR_UNREACHABLE &&
	    !text_is(round.last.message, round.failure.message))
		report(sources->reporter, "%s", round.last.message);
	if (*round.failure.message)
		*err = round.failure;
	else
		error_of(err, ERROR_MISSING, "no other source is named");
	if (err->kind == ERROR_UNREACHABLE && !*err->hint)
		error_hint(err, SOURCE_UNREACHABLE_HINT);
	return round.answered ? 0 : -1;
}
