/*
 * From the parts of a project to the ways in which it can be set up. The dependency lists and build files
 * give the declared variants. Their refinements come in earlier tiers, and ways out of a conflict in later
 * ones.
 */
#include "project/project.h"
#include "project/refine.h"

enum {
	MOST_NEEDS = 64
};

enum installer {
	ANY_INSTALLER,
	ONLY_CONDA,
	ONLY_PIP,
};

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
	needs_copy_deciding(&all, variant);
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
		    torch->specificity == SPECIFIC_NONE && needs_specificity(base) < SPECIFIC_HINT) {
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

/* If environment.yml and the pip files disagree, they are two alternative ways to set the project up. */
static void add_each_installer(const struct project *project, int tier, struct variants *variants)
{
	scoped(needs) conda = {.tier = tier};
	scoped(needs) pip = {.tier = tier};

	gather(project, NULL, ONLY_CONDA, &conda);
	gather(project, NULL, ONLY_PIP, &pip);
	if (needs_want_cuda(&conda) && needs_want_cuda(&pip)) {
		*vec_push(variants) = take(conda);
		*vec_push(variants) = take(pip);
	}
}

/*
 * pip installs a torch for CUDA 12 beside a TensorFlow or ONNX Runtime for CUDA 11 without complaint. If no
 * toolkit suits both, torch decides: extensions are compiled against it, and the others fall back to the CPU.
 */
static void add_torch_alone(const struct project *project, int tier, struct variants *variants)
{
	scoped(needs) all = {0};
	scoped(needs) rest = {.tier = tier};

	gather(project, NULL, ANY_INSTALLER, &all);
	vec_each (need, &all)
		if (!need->by_default || !text_matches(need->name, "tensorflow onnxruntime"))
			needs_add_copy(&rest, need);

	const struct need *torch = needs_find(&rest, "torch");

	if (torch && torch->len && !torch->is_implied && rest.len < all.len)
		*vec_push(variants) = take(rest);
}

void project_variants(const struct project *project, struct variants *variants)
{
	scoped(variants) declared = {0};

	list_declared(project, &declared);

	int tier = variants_refine(project, &declared, variants);

	/* requirements-cu121.txt comes before a requirements-gpu.txt with a bare `torch`. */
	for (int is_vague = 0; is_vague <= 1; is_vague++) {
		size_t before = variants->len;

		vec_each (needs, &declared)
			if ((needs_want_cuda(needs) || needs_refuse_cuda(needs)) &&
			    (needs_specificity(needs) < SPECIFIC_HINT) == is_vague) {
				needs->tier = tier;
				*vec_push(variants) = take(*needs);
			}
		tier += variants->len > before;
	}
	add_each_installer(project, tier, variants);
	add_torch_alone(project, tier + 1, variants);
	if (!variants->len)
		add_role(project, ROLE_FOREIGN, variants);
	vec_each (part, project)
		if (!variants->len && (needs_refuse_cuda(&part->needs) || part->role == ROLE_ALWAYS ||
				       part->role == ROLE_CONTAINER))
			gather(project, part, ANY_INSTALLER, vec_push(variants));
}

void variants_clear(struct variants *variants)
{
	vec_each (needs, variants)
		needs_clear(needs);
	free(take(*variants).items);
}
