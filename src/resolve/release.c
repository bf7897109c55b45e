#include "resolve/release.h"

int release_exists(struct source *source, const char *label, const struct platform *platform,
		   struct error *err)
{
	struct component marks[] = {
		{.name = "toolkit", .libraries_only = true}, {.name = "cuda_cudart"}, {.name = "cuda_nvcc"}};
	struct version release = version_cut(version_of(label), 3);
	struct query query = {"cuda",
			      label,
			      release,
			      release,
			      platform,
			      &(struct components){.items = marks, .len = COUNT(marks)},
			      .names_only = true};
	scoped(components) offered = {0};

	return source->kind->offer(source, &query, &offered, err) < 0 ? -1 : offered.len > 0;
}

/* Takes from a source's CUDA releases those that are not made for this platform. */
static int drop_lacking(struct source *source, const struct platform *platform, struct strv *labels,
			struct error *err)
{
	/* Every release has this platform, which saves most users some forty requests. Only manifests list
	 * releases for all platforms at once. */
	if (text_is(platform->name, "linux-x86_64") || !source->kind->is_complete)
		return 0;
	for (size_t i = labels->len; i--;) {
		int exists = release_exists(source, labels->items[i], platform, err);

		if (exists < 0)
			return -1;
		if (!exists)
			strv_remove_at(labels, i);
	}
	return 0;
}

int release_find(struct source *source, const char *product, struct version asked,
		 const struct platform *platform, release_trial *trial, void *context, struct strv *labels,
		 struct error *err)
{
	struct short_text exact = version_text(asked);
	bool tries_exact = asked.count == 3 && source->kind->is_complete;
	int found = tries_exact ? trial(source, exact.text, context, err) : 0;

	if (!found && source_releases(source, product, platform, labels, err) < 0)
		return -1;
	for (size_t i = labels->len; !found && i--;)
		if (version_matches(version_of(labels->items[i]), asked) &&
		    !(tries_exact && text_is(labels->items[i], exact.text)))
			found = trial(source, labels->items[i], context, err);
	return found;
}

static char *nearest(const struct strv *labels, struct version asked)
{
	scoped(strv) near = {0};
	size_t above = 0;

	while (above < labels->len && version_compare(version_of(labels->items[above]), asked) < 0)
		above++;
	for (size_t i = above < 2 ? 0 : above - 2; i < labels->len && i < above + 2; i++)
		strv_add(&near, labels->items[i]);
	return strv_join(&near, ", ");
}

int release_find_toolkit(struct source *source, struct version asked, const struct platform *platform,
			 release_trial *trial, void *context, struct error *err)
{
	scoped(strv) labels = {0};

	platform = platform ?: platform_of_machine(asked.part[0]);

	int found = release_find(source, "cuda", asked, platform, trial, context, &labels, err);

	if (found)
		return found < 0 ? -1 : 0;
	for (size_t i = labels.len; i--;)
		if (version_matches(version_of(labels.items[i]), asked))
			strv_remove_at(&labels, i);
	if (drop_lacking(source, platform, &labels, err) < 0)
		return -1;

	auto_free char *near = nearest(&labels, asked);

	error_of(err, ERROR_MISSING, "%s has no CUDA %s for %s%s%s", source->shown,
		 asked.count ? version_text(asked).text : "release", platform->name,
		 *near ? "; the nearest are " : "", near);
	return error_hint(err, "'cudaenv list --remote' shows them all");
}

struct listing_question {
	const char *product;
	const struct platform *platform;
	struct strv *labels;
};

static int list_at(struct source *source, void *context, struct error *err)
{
	const struct listing_question *question = context;

	strv_clear(question->labels);
	if (source_releases(source, question->product, question->platform, question->labels, err) < 0 ||
	    (text_is(question->product, "cuda") &&
	     drop_lacking(source, question->platform, question->labels, err) < 0))
		return -1;
	return question->labels->len > 0;
}

int release_list(struct sources *sources, const char *product, const struct platform *platform,
		 struct strv *labels, struct error *err)
{
	struct listing_question context = {product, platform, labels};

	return sources_ask(sources, (struct question){list_at, &context}, err) < 0 ? -1 : 0;
}
