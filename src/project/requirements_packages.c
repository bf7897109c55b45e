/*
 * The needs of packages other than frameworks: conda's toolkits, NVIDIA's wheels, and names like cudf-cu12.
 */
#include "project/framework.h"
#include "project/requirements.h"

/* Exported environments pin these to different versions, so only the first one present counts. */
static const char *const conda_toolkits[] = {
	"cuda-nvcc cuda-nvcc-tools cuda-nvcc-linux-* cuda-compiler nvcc-linux-* cudatoolkit-dev",
	"cuda cuda-toolkit",
	"cuda-label",
	"cudatoolkit",
	"cuda-cudart* cuda-runtime cuda-libraries* cuda-nvrtc*",
	"cuda-version",
	"cuda-requirement",
};

enum {
	MOST_ALIKE = 4 /* further packages for the same CUDA add nothing */
};

#define RUNTIME_WHEELS "nvidia-cuda-runtime* nvidia-cuda-nvcc* nvidia-cuda-nvrtc* cuda-toolkit"

static struct need need_of_requirement(enum need_kind kind, const char *name,
				       const struct requirement *requirement, struct range cuda)
{
	struct need need = need_of(kind, name, NULL, requirement->where);

	need.title = requirement_title(requirement);
	need_add_option(&need, cuda);
	return need;
}

static const struct requirement *find_conda(const struct requirements *requirements, const char *patterns)
{
	vec_each (requirement, requirements)
		if (requirement->is_conda && text_matches(requirement->name, patterns) &&
		    (requirement->versions.from.count || requirement->versions.to.count))
			return requirement;
	return NULL;
}

static void settle_conda(const struct requirements *requirements, struct needs *needs)
{
	const struct requirement *toolkit = NULL, *cudnn = find_conda(requirements, "cudnn");

	for (size_t i = 0; !toolkit && i < COUNT(conda_toolkits); i++)
		toolkit = find_conda(requirements, conda_toolkits[i]);
	vec_each (requirement, requirements)
		if (!toolkit && requirement->is_conda &&
		    text_matches(requirement->name, "cuda cuda-toolkit cudatoolkit* cuda-nvcc"))
			toolkit = requirement;
	if (!toolkit)
		return;

	/* "cuda-nvcc >=12" and "cuda-version 12.4" together choose 12.4. */
	const struct requirement *version = find_conda(requirements, "cuda-version");
	struct range both = range_intersect(toolkit->versions, (version ?: toolkit)->versions);
	struct need need = need_of_requirement(NEED_TOOLKIT, NEED_OF_CONDA, toolkit,
					       range_is_empty(both) ? toolkit->versions : both);

	if (text_matches(toolkit->name, "cuda-label cuda-requirement"))
		text_replace(&need.title,
			     xstrdup(text_ends(toolkit->name, "label") ? "the channel"
								       : "the system requirement"));
	if (cudnn) {
		need.items->build.cudnn_from = version_cut(cudnn->versions.from, 1);
		need.items->build.cudnn_to = version_cut(cudnn->versions.to, 1);
		need.items->build.needs_cudnn = true;
	}
	needs_add(needs, &need);
}

/*
 * The output of `pip freeze` keeps wheels of uninstalled frameworks, so their CUDA versions are alternatives.
 */
static void settle_wheels(const struct requirements *requirements, struct needs *needs)
{
	scoped(needs) runtimes = {0};
	scoped(needs) libraries = {0};
	bool brings_cudnn = false;

	vec_each (wheel, requirements) {
		struct range named = {wheel->flavour.cuda, wheel->flavour.cuda};
		bool is_runtime = text_matches(wheel->name, RUNTIME_WHEELS);

		/* The toolkit's wheels have no suffix from CUDA 13. */
		if (is_runtime && !named.from.count && text_after(wheel->name, "nvidia-"))
			named.from = version_of("13");
		/* XGBoost and others bring NCCL's wheel whether a GPU is used or not. */
		if (wheel->is_conda || text_after(wheel->name, "nvidia-nccl") ||
		    (!is_runtime && !(text_after(wheel->name, "nvidia-") && named.from.count)))
			continue;

		struct range pinned = range_intersect(named, wheel->versions);
		struct need need =
			need_of_requirement(NEED_PACKAGE, NEED_OF_WHEELS, wheel,
					    is_runtime && !range_is_empty(pinned) ? pinned : named);

		brings_cudnn |= text_matches(wheel->name, "nvidia-cudnn-cu*");
		/*
		 * Prefer the runtime's wheel: those of nvcc and NVRTC are often unpinned, and may be far
		 * newer.
		 */
		needs_offer(text_matches(wheel->name, "nvidia-cuda-runtime* cuda-toolkit") ? &runtimes
											   : &libraries,
			    &need);
	}

	struct need *need = runtimes.items ?: libraries.items;

	if (need) {
		need->brings_cudnn = brings_cudnn;
		needs_add(needs, need);
	}
}

static size_t count_alike(const struct needs *needs, struct version cuda)
{
	size_t count = 0;

	vec_each (need, needs)
		count += version_compare(need->items->build.cuda_to, cuda) == 0;
	return count;
}

static void settle_others(const struct requirements *requirements, struct needs *needs)
{
	scoped(needs) others = {0};

	vec_each (package, requirements) {
		struct range cuda = {package->flavour.cuda, package->flavour.cuda};
		auto_free char *name = xstrdup(package->name);
		char *suffix = strstr(name, "-cu");

		if (text_is(name, "cuda-python") && !package->is_conda)
			cuda = (struct range){version_cut(package->versions.from, 1),
					      version_cut(package->versions.to, 1)};
		if (!cuda.to.count || package->is_conda || framework_of_package(name) ||
		    text_matches(name, "nvidia-* " TORCH_COMPANIONS))
			continue;
		if (suffix)
			*suffix = '\0';
		if (!needs_find(&others, name) && count_alike(&others, cuda.to) >= MOST_ALIKE)
			continue;

		struct need need = need_of_requirement(NEED_PACKAGE, name, package, cuda);

		needs_offer(&others, &need);
	}
	vec_each (need, &others)
		needs_add(needs, need);
}

void requirements_settle_packages(const struct requirements *requirements, struct needs *needs)
{
	settle_conda(requirements, needs);
	settle_wheels(requirements, needs);
	settle_others(requirements, needs);
}
