/*
 * From the parts of a project to the ways in which it can be set up.
 *
 * The dependency lists and build files give the declared variants. Any other part that is more specific, such
 * as the README's `pip install torch --index-url .../cu121` beside a bare `torch`, is combined with them in
 * an earlier tier. If the combination does not fit, the chooser goes on to the next tier.
 */
#include "project/framework.h"
#include "project/project.h"

enum {
	MOST_NEEDS = 64,
	MOST_REFINED = 128,
};

enum installer {
	ANY_INSTALLER,
	ONLY_CONDA,
	ONLY_PIP,
};

static enum specificity specificity_of(const struct needs *needs)
{
	enum specificity most = SPECIFIC_NONE;

	vec_each (need, needs)
		most = need->specificity > most ? need->specificity : most;
	return most;
}

/* Sentences and optional files never outrank a pin. */
static enum specificity capped(const struct project_part *part, enum specificity specificity)
{
	return part->role >= ROLE_STATEMENT && specificity > SPECIFIC_HINT ? SPECIFIC_HINT : specificity;
}

enum specificity project_specificity(const struct project *project)
{
	enum specificity most = SPECIFIC_NONE;

	vec_each (part, project)
		if (part->role != ROLE_FOREIGN && capped(part, specificity_of(&part->needs)) > most)
			most = capped(part, specificity_of(&part->needs));
	return most;
}

/* Whether another need decides which build this one gets. */
static bool gives_way(const struct need *need, const struct needs *all)
{
	bool is_any_torch = text_is(need->name, "torch") && need->by_default && !need->is_pinned;

	vec_each (other, all) {
		/* `torch==2.1.0` in one file is met by the torch 2.1.0+cu118 that another installs. */
		if (need->by_default && !other->by_default && text_is(other->name, need->name) &&
		    (need_is_for_cuda(other) || !need->is_pinned))
			return true;
		if (is_any_torch && other->len &&
		    (text_is(other->name, "vllm") || (text_is(other->name, "torch") && other->is_pinned)))
			return true;
		if (is_any_torch && need->is_implied &&
		    (other->specificity >= SPECIFIC_HINT ||
		     (text_is(other->name, "torch") && !other->is_implied)))
			return true;
	}
	return false;
}

static void keep_deciding(const struct needs *all, struct needs *variant)
{
	vec_each (need, all)
		if (!gives_way(need, all))
			needs_add_copy(variant, need);
}

/* The needs of `chosen`, which may be NULL, replace those of the same name that always count. */
static void gather(const struct project *project, const struct project_part *chosen, enum installer installer,
		   struct needs *variant)
{
	scoped(needs) all = {0};

	vec_each (part, project) {
		if ((part != chosen && part->role != ROLE_ALWAYS) ||
		    installer == (part->is_conda ? ONLY_PIP : ONLY_CONDA))
			continue;
		vec_each (need, &part->needs) {
			const struct need *rival =
				chosen && part != chosen ? needs_find(&chosen->needs, need->name) : NULL;

			if (all.len < MOST_NEEDS && (!rival || (rival->by_default && need_is_for_cuda(need))))
				needs_add_copy(&all, need);
		}
	}
	keep_deciding(&all, variant);
}

static bool refuses_cuda(const struct needs *needs)
{
	vec_each (need, needs)
		if (!need_is_for_cuda(need) && !need->by_default)
			return true;
	return false;
}

static void add_role(const struct project *project, enum role role, struct variants *variants)
{
	vec_each (part, project)
		if (part->role == role && needs_want_cuda(&part->needs))
			gather(project, part, ANY_INSTALLER, vec_push(variants));
}

/* Whether the project pins a build of its own, so that a variant's build is only another choice. */
static bool stands_alone(const struct project *project, const struct needs *base)
{
	vec_each (need, base)
		vec_each (part, project) {
			const struct need *rival = needs_find(&part->needs, need->name);

			if (part->role == ROLE_VARIANT && need->len && need->is_pinned && rival &&
			    !rival->by_default)
				return true;
		}
	return false;
}

/* A project whose files have no framework may still tell its users to install torch. */
static void add_mentioned_torch(const struct project *project, struct needs *base)
{
	vec_each (need, base)
		if (need->kind == NEED_FRAMEWORK && (need_is_for_cuda(need) || !need->by_default))
			return;
	vec_each (part, project) {
		const struct need *torch = needs_find(&part->needs, "torch");

		if ((part->role == ROLE_INSTRUCTION || part->role == ROLE_STATEMENT) && torch && torch->len &&
		    torch->specificity == SPECIFIC_NONE && specificity_of(base) < SPECIFIC_HINT) {
			needs_add_copy(base, torch);
			base->items[base->len - 1].is_implied = true;
			return;
		}
	}
}

/* Always at least one, which may be empty. */
static void list_declared(const struct project *project, struct variants *declared)
{
	scoped(needs) base = {0};

	gather(project, NULL, ANY_INSTALLER, &base);
	add_role(project, ROLE_VARIANT, declared);
	if (!declared->len)
		add_mentioned_torch(project, &base);
	if (!declared->len || stands_alone(project, &base))
		*vec_push(declared) = take(base);
}

/* An optional file for another framework, or with a pin for some tests, says nothing of the main torch. */
static bool may_refine(const struct project_part *part, const struct needs *declared, enum specificity level)
{
	const struct need *torch = needs_find(declared, "torch");

	if (!needs_want_cuda(declared))
		return !refuses_cuda(declared);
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
	keep_deciding(&all, variant);
	vec_each (need, variant)
		if (specificity_of(&part->needs) >= SPECIFIC_RANGE)
			allow_any_index(table, need);
	return part->role < ROLE_STATEMENT || !predates_torch(&part->needs, variant);
}

/* The most specific first. Parts that compare equal are alternatives, and share a tier. */
static int compare_evidence(const struct project_part *a, const struct project_part *b)
{
	int specificity =
		(int)capped(b, specificity_of(&b->needs)) - (int)capped(a, specificity_of(&a->needs));

	if (specificity || a->role != b->role)
		return specificity ?: (int)a->role - (int)b->role;
	if (a->role == ROLE_INSTRUCTION || a->role == ROLE_STATEMENT)
		return a->section - b->section;
	return (int)specificity_of(&b->needs) - (int)specificity_of(&a->needs);
}

static int sort_evidence(const void *a, const void *b)
{
	const struct project_part *one = *(const struct project_part *const *)a,
				  *other = *(const struct project_part *const *)b;

	return compare_evidence(one, other) ?: (int)(one - other);
}

/* Returns the next tier. */
static int add_refined(const struct project *project, const struct variants *declared,
		       struct variants *variants)
{
	auto_free const struct project_part **parts = xcalloc(project->len, sizeof(void *));
	scoped(table) table = {0};
	enum specificity level = SPECIFIC_NONE;
	size_t count = 0;
	int tier = 0;

	vec_each (needs, declared)
		level = specificity_of(needs) > level ? specificity_of(needs) : level;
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

/* If environment.yml and the pip files disagree, they are two ways to set the project up. */
static void add_each_installer(const struct project *project, int tier, struct variants *variants)
{
	scoped(needs) conda = {.tier = tier};
	scoped(needs) pip = {.tier = tier + 1};

	gather(project, NULL, ONLY_CONDA, &conda);
	gather(project, NULL, ONLY_PIP, &pip);
	if (needs_want_cuda(&conda) && needs_want_cuda(&pip)) {
		*vec_push(variants) = take(conda);
		*vec_push(variants) = take(pip);
	}
}

void project_variants(const struct project *project, struct variants *variants)
{
	scoped(variants) declared = {0};

	list_declared(project, &declared);

	int tier = add_refined(project, &declared, variants);

	/* requirements-cu121.txt comes before a requirements-gpu.txt with a bare `torch`. */
	for (int is_vague = 0; is_vague <= 1; is_vague++) {
		size_t before = variants->len;

		vec_each (needs, &declared)
			if ((needs_want_cuda(needs) || refuses_cuda(needs)) &&
			    (specificity_of(needs) < SPECIFIC_HINT) == is_vague) {
				needs->tier = tier;
				*vec_push(variants) = take(*needs);
			}
		tier += variants->len > before;
	}
	add_each_installer(project, tier, variants);
	if (!variants->len)
		add_role(project, ROLE_FOREIGN, variants);
	vec_each (part, project)
		if (!variants->len &&
		    (refuses_cuda(&part->needs) || part->role == ROLE_ALWAYS || part->role == ROLE_CONTAINER))
			gather(project, part, ANY_INSTALLER, vec_push(variants));
}

void variants_clear(struct variants *variants)
{
	vec_each (needs, variants)
		needs_clear(needs);
	free(take(*variants).items);
}
