#include "resolve/available_releases.h"

#include <limits.h>

struct search {
	const struct platform *platform;
	struct strv *lacking;
};

static int offers_compiler(struct source *source, const char *label, const struct platform *platform,
			   struct error *err)
{
	struct component nvcc = {.name = "cuda_nvcc"};
	struct version release = version_cut(version_of(label), 3);
	struct query query = {"cuda", label, release, release, platform, &(struct components){&nvcc, 1}};
	scoped(components) offered = {0};

	/* Every release of NVIDIA's has one, which saves fetching some forty manifests. */
	if (source->kind->is_complete)
		return 1;
	if (source->kind->offer(source, &query, &offered, err) < 0)
		return err->kind == ERROR_MISSING ? 0 : -1;
	return offered.len > 0;
}

static int remove_those_with_compiler(struct source *source, void *context, struct error *err)
{
	const struct search *search = context;
	scoped(strv) labels = {0};

	if (source_releases(source, "cuda", search->platform ?: platform_of_machine(INT_MAX), &labels, err) <
	    0)
		return -1;
	vec_each (label, &labels) {
		const struct platform *platform =
			search->platform ?: platform_of_machine(version_of(*label).part[0]);
		int offers = strv_has(search->lacking, *label)
				     ? offers_compiler(source, *label, platform, err)
				     : 0;

		if (offers < 0)
			return -1;
		if (offers)
			strv_remove(search->lacking, *label);
	}
	return !search->lacking->len;
}

int available_without_compiler(struct sources *sources, const struct platform *platform,
			       const struct strv *labels, struct strv *lacking, struct error *err)
{
	strv_add_all(lacking, (const char *const *)labels->items);
	return sources_ask(sources,
			   (struct question){remove_those_with_compiler, &(struct search){platform, lacking}},
			   err) < 0
		       ? -1
		       : 0;
}
