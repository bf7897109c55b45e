#include "resolve/release.h"

#include <limits.h>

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

int release_find(struct source *source, const char *product, struct version asked,
		 const struct platform *platform, release_trial *trial, void *context, struct strv *labels,
		 struct error *err)
{
	struct version likely = asked.count == 3 && source->kind->is_complete ? asked : (struct version){0};

	if (source->kind->newest_toolkit && text_is(product, "cuda") &&
	    source->kind->newest_toolkit(source, asked, platform, &likely, err) < 0)
		return -1;

	/* If this one serves, the source need not list its releases. */
	struct short_text first = version_text(likely);
	int found = likely.count ? trial(source, first.text, context, err) : 0;

	if (!found && source_releases(source, product, platform, labels, err) < 0)
		return -1;
	for (size_t i = labels->len; !found && i--;)
		if (version_matches(version_of(labels->items[i]), asked) &&
		    !text_is(labels->items[i], first.text))
			found = trial(source, labels->items[i], context, err);
	return found;
}

/* Adds the two releases on each side of the one that was asked for. */
static int find_nearest(struct source *source, const struct strv *labels, struct version asked,
			const struct platform *platform, struct strv *near, struct error *err)
{
	size_t above = 0;

	while (above < labels->len && version_compare(version_of(labels->items[above]), asked) < 0)
		above++;
	for (int upward = 0; upward < 2; upward++) {
		size_t count = upward ? labels->len - above : above;

		for (size_t step = 0, found = 0; step < count && found < 2; step++) {
			const char *label = labels->items[upward ? above + step : above - 1 - step];
			int has = source_has_release(source, "cuda", label, platform, err);

			if (has < 0)
				return -1;
			if (has)
				strv_add(near, label);
			found += (size_t)has;
		}
	}
	version_sort(near);
	return 0;
}

int release_find_toolkit(struct source *source, struct version asked, const struct platform *platform,
			 release_trial *trial, void *context, struct error *err)
{
	scoped(strv) labels = {0};
	scoped(strv) nearest = {0};

	platform = platform ?: platform_of_machine(asked.part[0]);

	int found = release_find(source, "cuda", asked, platform, trial, context, &labels, err);

	if (found)
		return found < 0 ? -1 : 0;
	for (size_t i = labels.len; i--;)
		if (version_matches(version_of(labels.items[i]), asked))
			strv_remove_at(&labels, i);
	if (find_nearest(source, &labels, asked, platform, &nearest, err) < 0)
		return -1;

	auto_free char *near = strv_join(&nearest, ", ");

	error_of(err, ERROR_MISSING, "%s has no CUDA %s for %s%s%s", source->shown,
		 asked.count ? version_text(asked).text : "release", platform->name,
		 *near ? "; the nearest are " : "", near);
	return error_hint(err, "'cudaenv list --remote' shows them all");
}

/* With `is_of_machine`, a toolkit counts only if this machine would use that platform for it. */
static int list_for_platform(struct source *source, const char *product, const struct platform *platform,
			     bool is_of_machine, struct strv *listed, struct error *err)
{
	scoped(strv) labels = {0};

	if (source_releases(source, product, platform, &labels, err) < 0)
		return err->kind == ERROR_MISSING && source->owner->len > 1 ? 0 : -1;
	vec_each (label, &labels) {
		bool is_used = !is_of_machine || !text_is(product, "cuda") ||
			       platform == platform_of_machine(version_of(*label).part[0]);
		int has = is_used && !strv_has(listed, *label)
				  ? source_has_release(source, product, *label, platform, err)
				  : 0;

		if (has < 0)
			return -1;
		if (has)
			strv_add(listed, *label);
	}
	return 0;
}

/* A Jetson has a platform of its own until CUDA 13, and that of Arm servers from then on. */
static int list_source(struct source *source, const char *product, const struct platform *platform,
		       struct strv *labels, struct error *err)
{
	const struct platform *older = platform ?: platform_of_machine(0),
			      *newer = platform ?: platform_of_machine(INT_MAX);

	if (list_for_platform(source, product, older, !platform, labels, err) < 0)
		return -1;
	return newer == older ? 0 : list_for_platform(source, product, newer, !platform, labels, err);
}

/* conda's "12.4" adds nothing to a list that has 12.4.1. */
static void drop_covered(struct strv *labels)
{
	for (size_t i = labels->len; i-- > 1;) {
		struct version version = version_of(labels->items[i - 1]),
			       next = version_of(labels->items[i]);

		if (version.count < 3 && version_matches(next, version))
			strv_remove_at(labels, i - 1);
	}
}

int release_list(struct sources *sources, const char *product, const struct platform *platform,
		 struct strv *labels, struct error *err)
{
	scoped(strv) notes = {0};
	struct error failure;

	vec_each (source, sources) {
		if (list_source(source, product, platform, labels, &failure) == 0)
			continue;
		source->unreachable = failure.kind == ERROR_UNREACHABLE;
		if (!notes.len || !source->unreachable)
			*err = failure;
		if (!source->unreachable && (!labels->len || failure.kind == ERROR_INTERRUPTED))
			return -1;
		strv_add_owned(&notes, xasprintf("%s is not listed: %s", source->shown, failure.message));
		/* An install would not get past it either. */
		if (!source->unreachable)
			break;
	}
	if (notes.len && !labels->len)
		return *err->hint ? -1 : error_hint(err, SOURCE_UNREACHABLE_HINT);
	vec_each (note, &notes)
		report(sources->reporter, "note: %s", *note);
	version_sort(labels);
	drop_covered(labels);
	return 0;
}
