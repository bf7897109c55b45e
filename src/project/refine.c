#include "project/refine.h"
#include "project/framework.h"

enum {
	MOST_REFINED = 128
};

/* Sentences and optional files never outrank a pin. */
static enum specificity capped(const struct project_part *part, enum specificity specificity)
{
	return part->role >= ROLE_STATEMENT && specificity > SPECIFIC_HINT ? SPECIFIC_HINT : specificity;
}

enum specificity project_specificity(const struct project *project)
{
	enum specificity most = SPECIFIC_NONE;

	vec_each (part, project)
		if (part->role != ROLE_FOREIGN && capped(part, needs_specificity(&part->needs)) > most)
			most = capped(part, needs_specificity(&part->needs));
	return most;
}

/* An optional file for another framework, or with a pin for some tests, says nothing of the main torch. */
static bool may_refine(const struct project_part *part, const struct needs *declared, enum specificity level)
{
	const struct need *torch = needs_find(declared, "torch");

	if (!needs_want_cuda(declared))
		return !needs_refuse_cuda(declared);
	vec_each (need, &part->needs) {
		enum specificity own = capped(part, need->specificity);
		bool adds_limit = part->role == ROLE_STATEMENT && own && level <= SPECIFIC_RANGE;
		bool is_central =
			need->kind == NEED_TOOLKIT ||
			(text_is(need->name, "torch") && (!need->by_default || !torch || torch->is_implied));

		if ((own > level || adds_limit) && (part->role != ROLE_OPTIONAL || is_central))
			return true;
	}
	return false;
}

/* Whether the build that `evidence` names exists for a release that `need` allows. */
static bool is_compatible(const struct table *table, const struct need *need, const struct need *evidence)
{
	struct range releases = range_intersect(need->releases, evidence->releases);
	scoped(need) found = {0};

	if (range_is_empty(releases))
		return false;
	if (!need->is_pinned || evidence->is_pinned || !need->len || evidence->kind != NEED_FRAMEWORK)
		return true;
	return framework_add_options(
		table, &(struct framework_query){need->name, releases, evidence->items->build.cuda_to},
		&found);
}

/* An unpinned torch can come from any of its indexes, so it follows the toolkit that the evidence names. */
static void allow_any_index(const struct table *table, struct need *need)
{
	if (!text_is(need->name, "torch") || !need->by_default || need->is_pinned || !need->len)
		return;
	need->len = 0;
	framework_add_options(
		table, &(struct framework_query){"torch", need->releases, .choice = CHOICE_PYPI_FIRST}, need);
}

/* "CUDA 11.6" beside `torch>=2.4`, whose oldest build is for 11.8, was written for an earlier torch. */
static bool predates_torch(const struct needs *evidence, const struct needs *variant)
{
	const struct need *torch = needs_find(variant, "torch"), *toolkit = evidence->items;

	if (!torch || !torch->len || !torch->releases.from.count || toolkit->kind != NEED_TOOLKIT ||
	    !toolkit->len)
		return false;
	vec_each (option, torch)
		if (version_compare_shared(option->build.cuda_from, toolkit->items->build.cuda_to) <= 0)
			return false;
	return true;
}

/* False if the part contradicts the project's requirements, as an outdated README does. */
static bool refine(const struct table *table, const struct needs *declared, const struct project_part *part,
		   struct needs *variant)
{
	scoped(needs) all = {0};

	vec_each (need, declared) {
		const struct need *rival = needs_find(&part->needs, need->name);
		bool has_rival = rival && rival->len && need->kind >= NEED_FRAMEWORK;

		if (has_rival && !is_compatible(table, need, rival))
			return false;
		if (!has_rival || (need->len && rival->specificity <= need->specificity))
			needs_add_copy(&all, need);
	}
	vec_each (need, &part->needs) {
		const struct need *kept = needs_find(&all, need->name);

		if (!kept || !kept->len || need->kind < NEED_FRAMEWORK)
			needs_add_copy(&all, need);
	}
	needs_copy_deciding(&all, variant);
	vec_each (need, variant)
		if (needs_specificity(&part->needs) >= SPECIFIC_RANGE)
			allow_any_index(table, need);
	return part->role < ROLE_STATEMENT || !predates_torch(&part->needs, variant);
}

/* The most specific first. Parts that compare equal are alternatives, and share a tier. */
static int compare_evidence(const struct project_part *a, const struct project_part *b)
{
	int specificity =
		(int)capped(b, needs_specificity(&b->needs)) - (int)capped(a, needs_specificity(&a->needs));

	if (specificity || a->role != b->role)
		return specificity ?: (int)a->role - (int)b->role;
	if (a->role == ROLE_INSTRUCTION || a->role == ROLE_STATEMENT)
		return a->section - b->section;
	return (int)needs_specificity(&b->needs) - (int)needs_specificity(&a->needs);
}

static int sort_evidence(const void *a, const void *b)
{
	const struct project_part *one = *(const struct project_part *const *)a,
				  *other = *(const struct project_part *const *)b;

	return compare_evidence(one, other) ?: (int)(one - other);
}

int variants_refine(const struct project *project, const struct variants *declared, struct variants *variants)
{
	auto_free const struct project_part **parts = xcalloc(project->len, sizeof(void *));
	scoped(table) table = {0};
	enum specificity level = SPECIFIC_NONE;
	size_t count = 0;
	int tier = 0;

	vec_each (needs, declared)
		level = needs_specificity(needs) > level ? needs_specificity(needs) : level;
	vec_each (part, project)
		if (part->role > ROLE_VARIANT && part->role < ROLE_FOREIGN && needs_want_cuda(&part->needs))
			parts[count++] = part;
	if (count)
		table_load(&table, "frameworks.tsv");
	qsort((void *)parts, count, sizeof(void *), sort_evidence);
	for (size_t i = 0; i < count; i++) {
		if (i && compare_evidence(parts[i - 1], parts[i]) && variants->len)
			tier = variants->items[variants->len - 1].tier + 1;
		vec_each (needs, declared) {
			scoped(needs) variant = {.tier = tier};

			if (variants->len < MOST_REFINED && may_refine(parts[i], needs, level) &&
			    refine(&table, needs, parts[i], &variant))
				*vec_push(variants) = take(variant);
		}
	}
	return tier + !!variants->len;
}
