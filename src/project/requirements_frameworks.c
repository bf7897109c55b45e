/* Which build of each framework pip or conda would install for a list of requirements. */
#include "project/framework.h"
#include "project/requirements.h"

enum {
	EFFORT_OF_FRAMEWORK = 200
};

static void drop_inapplicable(struct requirements *requirements)
{
	size_t kept = 0;

	/* A requirement for another Python counts only if its package has none for this one. */
	vec_each (requirement, requirements)
		for (size_t i = 0; requirement->verdict == MARKER_OTHER_PYTHON && i < requirements->len; i++)
			if (requirements->items[i].verdict == MARKER_HOLDS &&
			    text_is(requirements->items[i].name, requirement->name))
				requirement->verdict = MARKER_NEVER;
	vec_each (requirement, requirements)
		if (requirement->verdict > MARKER_NEVER)
			requirements->items[kept++] = *requirement;
		else
			requirement_clear(requirement);
	requirements->len = kept;
}

/* Rewrites a package that only selects a framework's build, such as pytorch-cuda, as that framework. */
static void translate(struct requirement *requirement)
{
	const char *extras = requirement->extras ?: "";

	if (text_matches(requirement->name, "pytorch-cuda cpuonly")) {
		struct version cuda = version_cut(requirement->versions.to, 2);

		if (cuda.count)
			requirement->flavour = (struct flavour){true, ACCELERATOR_CUDA, cuda};
		requirement->versions = (struct range){0};
		text_replace(&requirement->build, NULL);
		text_replace(&requirement->name, xstrdup("pytorch"));
	} else if (text_matches(requirement->name, "jax jaxlib") && !requirement->flavour.is_named) {
		bool is_old = version_compare_shared(requirement->versions.to, version_of("0.4.26")) < 0;

		requirement->flavour = flavour_of(extras);
		if (!requirement->flavour.is_named && strstr(extras, "cuda"))
			requirement->flavour = flavour_of(is_old ? "cu11" : "cu12");
	}
}

static bool has_build(const struct table *table, struct framework_query query, struct version cuda)
{
	scoped(need) need = {0};

	query.cuda = cuda;
	return framework_add_options(table, &query, &need);
}

/* Of several indexes, pip takes the local version that sorts last: cu124 before cu118 before cpu. */
static const struct index *best_index(const struct requirements *requirements, const struct table *table,
				      struct framework_query query)
{
	const struct index *best = NULL;
	int best_order = -1;

	vec_each (index, &requirements->indexes) {
		struct flavour flavour = flavour_of_index(index->url, query.name);
		int order = flavour.cuda.part[0] * 100 + flavour.cuda.part[1] % 100;

		if (!flavour.is_named || order <= best_order)
			continue;
		/* An extra index that has no build of the release leaves it to PyPI. */
		if (!index->is_only && !has_build(table, query, flavour.cuda) &&
		    has_build(table, query, (struct version){0}))
			continue;
		best = index;
		best_order = order;
	}
	return best;
}

/* Whether the package of this name, with no build named, is one that cannot use a GPU. */
static bool is_plain_cpu(const struct requirements *requirements, const struct requirement *requirement)
{
	if (requirements->is_asked ||
	    (requirement->build && text_matches(requirement->build, "*cuda* *gpu*")))
		return false;
	/* For Windows, PyPI has only the CPU build of torch, and of TensorFlow after 2.10. */
	if (OS_IS_WINDOWS && !requirement->is_conda &&
	    (text_is(requirement->name, "torch") ||
	     (text_is(requirement->name, "tensorflow") &&
	      (!requirement->versions.to.count ||
	       version_compare_shared(requirement->versions.to, version_of("2.10")) > 0))))
		return true;
	if (text_is(requirement->name, "tensorflow") && !requirement->is_conda)
		return version_compare_shared(requirement->versions.to, version_of("1.15")) < 0 ||
		       version_matches(requirement->versions.to, version_of("2.0"));
	return text_is(requirement->name, "onnxruntime") ||
	       (text_matches(requirement->name, "jax jaxlib") && !requirement->is_conda);
}

static enum specificity specificity_of(const struct need *need, struct flavour flavour)
{
	bool has_one_minor = need->len && need->items->build.cuda_to.count > 1;

	if (flavour.cuda.count > 1)
		return need->is_implied ? SPECIFIC_HINT : SPECIFIC_BUILD;
	if (need->is_pinned && has_one_minor)
		return need->is_implied ? SPECIFIC_HINT : SPECIFIC_RELEASE;
	return need->len && (flavour.cuda.count || need->is_pinned) ? SPECIFIC_RANGE : SPECIFIC_NONE;
}

static struct need need_of_framework(const struct requirements *requirements, const struct table *table,
				     const struct requirement *requirement)
{
	const char *name = framework_of_package(requirement->name), *extras = requirement->extras ?: "";
	struct framework_query query = {name, requirement->versions,
					.choice = requirement->is_conda    ? CHOICE_ANY
						  : requirements->is_asked ? CHOICE_PYPI_FIRST
									   : CHOICE_PYPI,
					.with_wheels =
						text_matches(extras, "*cuda* *ctk*") &&
						!text_matches(extras, "*local* *cudnn[0-9]*") &&
						(!text_is(name, "onnxruntime") || strstr(extras, "cudnn"))};
	const struct index *index = requirement->flavour.is_named || requirement->is_conda
					    ? NULL
					    : best_index(requirements, table, query);
	struct flavour flavour = index ? flavour_of_index(index->url, name) : requirement->flavour;
	struct need need = need_of(NEED_FRAMEWORK, name, NULL, requirement->where);

	need.title = requirement_title(requirement);
	need.is_pinned = requirement->versions.to.count > 1;
	need.accelerator = !flavour.is_named && is_plain_cpu(requirements, requirement) ? ACCELERATOR_CPU
											: flavour.accelerator;
	need.is_implied = requirement->brought_by;
	need.releases = requirement->versions;
	/* Many projects use tensorflow-cpu to load data, and another framework on the GPU. */
	need.by_default = need.accelerator == ACCELERATOR_CUDA
				  ? !flavour.is_named && !requirement->is_conda
				  : !flavour.is_named || text_is(requirement->name, "tensorflow-cpu");
	query.cuda = flavour.cuda;
	if (need.accelerator != ACCELERATOR_CUDA)
		return need;
	if (!framework_add_options(table, &query, &need)) {
		if (flavour.cuda.count)
			need_add_option(&need, (struct range){flavour.cuda, flavour.cuda});
		else
			need.unclear = framework_gap(table, &query);
		need.brings_cudnn = text_matches(name, "torch vllm");
	}
	need.specificity = specificity_of(&need, flavour);
	return need;
}

/*
 * Combines the requirements on one framework, such as `torch>=2` and `torch<2.5`. Sets `*yields` if another
 * requirement gives the same result or a more specific one.
 */
static struct requirement narrowed(const struct requirements *requirements,
				   const struct requirement *requirement, bool *yields)
{
	const char *framework = framework_of_package(requirement->name);
	struct requirement merged = *requirement;

	vec_each (other, requirements) {
		struct range both = range_intersect(merged.versions, other->versions);

		if (other == requirement || !text_is(framework_of_package(other->name), framework))
			continue;
		*yields |= other->flavour.is_named && !requirement->flavour.is_named;
		/* onnxruntime is another package than onnxruntime-gpu, while jax and jaxlib go together. */
		if (range_is_empty(both) ||
		    (text_is(framework, "onnxruntime") && !text_is(other->name, merged.name)))
			continue;
		merged.versions = both;
		merged.extras = merged.extras ?: other->extras;
		*yields |= other < requirement && !requirement->flavour.is_named;
	}
	return merged;
}

static void settle_frameworks(const struct requirements *requirements, const struct table *table,
			      struct needs *needs)
{
	scoped(needs) named = {0};
	const struct need *toolkit = needs_find(needs, NEED_OF_CONDA);
	bool has_toolkit =
		toolkit &&
		version_compare(toolkit->items->build.cuda_from, toolkit->items->build.cuda_to) == 0 &&
		toolkit->items->build.cuda_to.count > 1;

	vec_each (requirement, requirements) {
		bool yields = false;

		if (!framework_of_package(requirement->name))
			continue;

		struct requirement merged =
			requirements->is_locked ? *requirement : narrowed(requirements, requirement, &yields);
		scoped(need) need = need_of_framework(requirements, table, &merged);

		/* conda has its own builds for most toolkits, and picks the one for the named toolkit. */
		if (merged.is_conda && has_toolkit && !merged.flavour.is_named && need_is_for_cuda(&need)) {
			need.len = 0;
			text_replace(&need.unclear, NULL);
			need.kind = NEED_PACKAGE;
			need.specificity = SPECIFIC_BUILD;
			need_add_option(&need, (struct range){0});
		}
		if (!yields)
			(merged.flavour.is_named || requirements->is_locked ? needs_offer : needs_add)(&named,
												       &need);
	}
	vec_each (need, &named)
		needs_add(needs, need);
}

/* Each framework, and each requirement for another Python, is compared with every other requirement. */
int64_t requirements_effort(const struct requirements *requirements)
{
	int64_t compared = 0;

	vec_each (requirement, requirements)
		compared += framework_of_package(requirement->name) ||
			    requirement->verdict == MARKER_OTHER_PYTHON ||
			    text_matches(requirement->name, TORCH_COMPANIONS " pytorch-cuda cpuonly");
	if (requirements->has_overflowed)
		return INT32_MAX;
	return compared *
	       (int64_t)(requirements->len + EFFORT_OF_FRAMEWORK * (1 + requirements->indexes.len));
}

void requirements_settle(struct requirements *requirements, struct needs *needs)
{
	scoped(table) table = {0};
	scoped(needs) own = {0};

	drop_inapplicable(requirements);
	vec_each (requirement, requirements)
		translate(requirement);
	if (!requirements->is_locked)
		requirements_imply_torch(requirements);
	if (requirements->len)
		table_load(&table, "frameworks.tsv");
	requirements_settle_packages(requirements, &own);

	size_t packages = own.len;

	/* The frameworks go first, so that they are the first reasons that the user sees. */

	settle_frameworks(requirements, &table, &own);
	for (size_t i = 0; i < own.len; i++)
		needs_add(needs, &own.items[(packages + i) % own.len]);
}
