/* Which build of each framework a basket would really get. */
#include "project/framework.h"
#include "project/requirements.h"

enum {
	MOST_REQUIREMENTS = 500
};

static bool says_anything(const struct requirement *requirement)
{
	return requirement->verdict > MARKER_NEVER &&
	       (requirement->flavour.cuda.count || framework_of_package(requirement->name) ||
		text_matches(requirement->name,
			     "cuda* cudnn nvcc* nvidia-* pytorch-cuda cpuonly " TORCH_COMPANIONS));
}

static void keep_speakers(struct requirements *requirements)
{
	size_t kept = 0;

	vec_each (requirement, requirements)
		if (kept < MOST_REQUIREMENTS && says_anything(requirement))
			requirements->items[kept++] = *requirement;
		else
			requirement_clear(requirement);
	requirements->len = kept;
}

/* What is meant for another Python counts only where nothing is meant for this one. */
static void drop_the_silent(struct requirements *requirements)
{
	keep_speakers(requirements);
	vec_each (requirement, requirements)
		vec_each (other, requirements)
			if (text_is(other->name, requirement->name) && other->verdict > requirement->verdict)
				requirement->verdict = MARKER_NEVER;
	keep_speakers(requirements);
}

/* torchvision 0.19 and torchaudio 2.4 pin torch 2.4; torchvision 0.14 and torchaudio 0.13, torch 1.13. */
static struct version torch_of(const char *companion, struct version version, bool is_upper)
{
	bool is_vision = text_is(companion, "torchvision");
	int minor = version.part[1];

	/* Later releases take any newer torch. */
	if (version.count < 2 || (is_upper && (is_vision ? minor >= 29 : version.part[0] && minor >= 11)))
		return (struct version){0};
	if (is_vision)
		return minor >= 15 ? (struct version){2, {2, minor - 15}}
				   : (struct version){2, {1, minor ? minor - 1 : 0}};
	return (struct version){2, {version.part[0] ?: 1, minor}};
}

/* Rewrites what stands for a build of a framework as that framework. */
static void translate(struct requirements *requirements, struct requirement *requirement)
{
	const char *extras = requirement->extras ?: "";

	if (text_matches(requirement->name, TORCH_COMPANIONS) && !requirements->is_locked) {
		requirement->versions =
			(struct range){torch_of(requirement->name, requirement->versions.from, false),
				       torch_of(requirement->name, requirement->versions.to, true)};
		text_replace(&requirement->name, xstrdup("torch"));
	} else if (text_matches(requirement->name, "pytorch-cuda cpuonly")) {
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
	/* tensorflow-cpu reads the data of many a project that computes with something else. */
	need.by_default = need.accelerator == ACCELERATOR_CUDA
				  ? !flavour.is_named && !requirement->is_conda
				  : !flavour.is_named || text_is(requirement->name, "tensorflow-cpu");
	query.cuda = flavour.cuda;
	if (need.accelerator != ACCELERATOR_CUDA || framework_add_options(table, &query, &need))
		return need;
	if (flavour.cuda.count)
		need_add_option(&need, (struct range){flavour.cuda, flavour.cuda});
	else
		need.unclear = framework_gap(table, &query);
	need.brings_cudnn = text_matches(name, "torch vllm");
	return need;
}

/* What the basket says of the framework besides: `torch>=2` here and `torch<2.5` there. */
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

		/* conda has builds of its own for most toolkits, and takes the one for the toolkit that is
		 * named. */
		if (merged.is_conda && has_toolkit && !merged.flavour.is_named && need_is_for_cuda(&need)) {
			need.len = 0;
			text_replace(&need.unclear, NULL);
			need.kind = NEED_PACKAGE;
			need_add_option(&need, (struct range){0});
		}
		if (!yields)
			(merged.flavour.is_named || requirements->is_locked ? needs_offer : needs_add)(&named,
												       &need);
	}
	vec_each (need, &named)
		needs_add(needs, need);
}

/* An index of PyTorch's is there for a torch that some other package brings in. */
static void imply_torch(struct requirements *requirements)
{
	const struct index *found = NULL;

	vec_each (requirement, requirements)
		if (text_is(framework_of_package(requirement->name), "torch"))
			return;
	vec_each (index, &requirements->indexes)
		if (!found && flavour_of_index(index->url, "torch").is_named)
			found = index;
	if (found)
		requirements_add(requirements, "torch", found->where);
}

void requirements_settle(struct requirements *requirements, struct needs *needs)
{
	scoped(table) table = {0};
	scoped(needs) own = {0};

	drop_the_silent(requirements);
	vec_each (requirement, requirements)
		translate(requirements, requirement);
	imply_torch(requirements);
	if (requirements->len)
		table_load(&table, "frameworks.tsv");
	requirements_settle_packages(requirements, &own);

	size_t packages = own.len;

	settle_frameworks(requirements, &table, &own);
	for (size_t i = 0; i < own.len; i++)
		needs_add(needs, &own.items[(packages + i) % own.len]);
}
