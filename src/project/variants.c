/* From the parts of a project to the ways in which it can be set up. */
#include "project/project.h"

enum {
	MAX_VARIANTS = 64,
	MOST_NEEDS = 64,
};

/* `torch==2.1.0` in one file is met by the torch 2.1.0+cu118 that another installs. */
static bool gives_way(const struct need *need, const struct needs *all)
{
	vec_each (other, all)
		if (need->by_default && !other->by_default && text_is(other->name, need->name) &&
		    (need_is_for_cuda(other) || !need->is_pinned))
			return true;
	return false;
}

/* A variant's needs take the place of those of the same name that always count. */
static void gather(const struct project *project, const struct project_part *variant, struct needs *setup)
{
	scoped(needs) all = {0};

	vec_each (part, project)
		vec_each (need, &part->needs) {
			const struct need *rival =
				variant && part != variant ? needs_find(&variant->needs, need->name) : NULL;

			if ((part == variant || part->role == ROLE_ALWAYS) && all.len < MOST_NEEDS &&
			    (!rival || (rival->by_default && need_is_for_cuda(need))))
				needs_add_copy(&all, need);
		}
	vec_each (need, &all)
		if (!gives_way(need, &all))
			needs_add_copy(setup, need);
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
		if (part->role == role && needs_want_cuda(&part->needs) && variants->len < MAX_VARIANTS)
			gather(project, part, vec_push(variants));
}

/* Whether the project pins a build of its own, beside which a variant's is only another choice. */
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

void project_variants(const struct project *project, struct variants *variants)
{
	scoped(needs) base = {0};

	gather(project, NULL, &base);
	add_role(project, ROLE_VARIANT, variants);
	if (variants->len ? stands_alone(project, &base) : needs_want_cuda(&base) || refuses_cuda(&base))
		*vec_push(variants) = take(base);
	for (enum role role = ROLE_OPTIONAL; role <= ROLE_FOREIGN && !variants->len; role++)
		add_role(project, role, variants);
	vec_each (part, project)
		if (!variants->len && (refuses_cuda(&part->needs) || part->role == ROLE_ALWAYS))
			gather(project, part, vec_push(variants));
}

void variants_clear(struct variants *variants)
{
	vec_each (needs, variants)
		needs_clear(needs);
	free(take(*variants).items);
}
