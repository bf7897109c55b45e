#include "source/conda_choice.h"

#include <fnmatch.h>

enum {
	MAX_STEPS = 20000
};

/* The dependencies that are still to be met: "NAME [VERSIONS [BUILD]]" each. */
struct goal {
	const char *text;
	const struct goal *next;
};

static bool meets_bound(struct version version, const char *bound)
{
	size_t sign = strspn(bound, "<>=!");
	struct version limit = version_of(bound + sign);
	int order = version_compare_shared(version, limit);

	if (*bound == '<')
		return order < 0 || (bound[1] == '=' && !order);
	if (*bound == '>')
		return order > 0 || (bound[1] == '=' && !order);
	return version_matches(version, limit) != (*bound == '!');
}

/* "13.2.51", "13.2.*", ">=12.4,<12.5.0a0", "9.2|9.2.*". */
static bool meets_versions(struct version version, const char *versions)
{
	scoped(strv) alternatives = {0};

	strv_split(&alternatives, versions, "|");
	vec_each (alternative, &alternatives) {
		scoped(strv) bounds = {0};
		bool meets = true;

		strv_split(&bounds, *alternative, ",");
		vec_each (bound, &bounds)
			meets &= meets_bound(version, *bound);
		if (meets)
			return true;
	}
	return false;
}

static bool meets(const struct conda_package *package, const struct strv *goal)
{
	return goal->len < 2 || (meets_versions(version_of(package->version), goal->items[1]) &&
				 (goal->len < 3 || fnmatch(goal->items[2], package->build, 0) == 0));
}

const struct conda_package *conda_chosen(const struct conda_choice *choice, const char *name)
{
	vec_each (package, choice)
		if (text_is((*package)->name, name))
			return *package;
	return NULL;
}

bool conda_knows(const struct conda_packages *known, const char *name)
{
	vec_each (package, known)
		if (text_is(package->name, name))
			return true;
	return false;
}

static int compare(const struct conda_choice *choice, const struct conda_package *a,
		   const struct conda_package *b)
{
	return choice->merit(a, choice->context) - choice->merit(b, choice->context)
		       ?: version_compare(version_of(a->version), version_of(b->version))
		       ?: (a->build_number > b->build_number) - (a->build_number < b->build_number)
		       ?: (a < b) - (a > b);
}

/* The best package that meets the goal and is worse than `tried`, which may be NULL. */
static const struct conda_package *next_candidate(const struct conda_choice *choice, const struct strv *goal,
						  const struct conda_package *tried)
{
	const struct conda_package *best = NULL;

	vec_each (package, choice->known)
		if (text_is(package->name, goal->items[0]) && choice->merit(package, choice->context) &&
		    meets(package, goal) && (!tried || compare(choice, package, tried) < 0) &&
		    (!best || compare(choice, package, best) > 0))
			best = package;
	return best;
}

static bool solve(struct conda_choice *choice, const struct goal *goal);

/* Only a dependency that names versions of a known package can make two packages disagree. */
static bool binds(const struct conda_choice *choice, const char *dependency)
{
	auto_free char *name = xstrndup(dependency, strcspn(dependency, " "));

	return !text_is(name, dependency) && !text_is(name, "cudatoolkit") &&
	       strv_has(choice->usable, name) && conda_knows(choice->known, name);
}

static bool solve_all(struct conda_choice *choice, const struct strv *texts, bool are_dependencies,
		      const struct goal *rest)
{
	auto_free struct goal *goals = xcalloc(texts->len + 1, sizeof(*goals));

	for (size_t i = texts->len; i--;)
		if (!are_dependencies || binds(choice, texts->items[i])) {
			goals[i] = (struct goal){texts->items[i], rest};
			rest = &goals[i];
		}
	return solve(choice, rest);
}

static bool solve(struct conda_choice *choice, const struct goal *goal)
{
	scoped(strv) words = {0};

	if (!goal)
		return true;
	strv_split(&words, goal->text, " ");

	const struct conda_package *package = conda_chosen(choice, words.items[0]);

	if (package)
		return meets(package, &words) && solve(choice, goal->next);
	while (choice->steps++ < MAX_STEPS && (package = next_candidate(choice, &words, package))) {
		*vec_push(choice) = package;
		if (solve_all(choice, &package->depends, true, goal->next))
			return true;
		choice->len--;
	}
	return false;
}

bool conda_choose(struct conda_choice *choice, const struct strv *names)
{
	choice->steps = 0;
	return solve_all(choice, names, false, NULL);
}

void conda_choice_clear(struct conda_choice *choice)
{
	free(take(*choice).items);
}
