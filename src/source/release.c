#include "source/release.h"

static bool is_toolkit(const struct query *query)
{
	return text_is(query->product, "cuda");
}

static int ask(struct source *source, const char *release, struct query *query, struct components *offered,
	       struct error *err)
{
	query->release = version_of(release);
	if (is_toolkit(query))
		query->cuda = query->release;
	if (!query->platform)
		query->platform = platform_of_machine(query->cuda.part[0]);
	return source_offer(source, query, offered, err);
}

int release_drop_lacking(struct source *source, const struct platform *platform, struct strv *releases,
			 struct error *err)
{
	struct component marks[] = {{.name = "toolkit"}, {.name = "cuda_cudart"}};
	struct query query = {"cuda", .platform = platform,
			      .wanted = &(struct components){.items = marks, .len = COUNT(marks)}};

	/* Every release has this platform, which saves most users some forty requests. conda lists by
	 * platform. */
	if (text_is(platform->name, "linux-x86_64") || !source->base)
		return 0;
	for (size_t i = releases->len; i--;) {
		scoped(components) offered = {0};

		if (ask(source, releases->items[i], &query, &offered, err) < 0)
			return -1;
		if (!offered.len)
			strv_remove_at(releases, i);
	}
	return 0;
}

static char *nearest(const struct strv *releases, struct version asked)
{
	scoped(strv) near = {0};
	size_t above = 0;

	while (above < releases->len && version_compare(version_of(releases->items[above]), asked) < 0)
		above++;
	for (size_t i = above < 2 ? 0 : above - 2; i < releases->len && i < above + 2; i++)
		strv_add(&near, releases->items[i]);
	return strv_join(&near, ", ");
}

static int no_such_toolkit(struct source *source, struct strv *releases, struct version asked,
			   const struct platform *platform, struct error *err)
{
	if (release_drop_lacking(source, platform, releases, err) < 0)
		return -1;
	auto_free char *near = nearest(releases, asked);

	error_of(err, ERROR_MISSING, "%s has no CUDA %s for %s%s%s", source->shown,
		 asked.count ? version_text(asked).text : "release", platform->name,
		 *near ? "; the nearest are " : "", near);
	return error_hint(err, "'cudaenv list --remote' shows them all");
}

static int no_such_library(struct source *source, const struct strv *releases, struct version asked,
			   struct query query, struct error *err)
{
	const char *title = text_is(query.product, "cudnn") ? "cuDNN" : query.product;
	scoped(strv) serving = {0};

	vec_each (release, releases) {
		scoped(components) offered = {0};

		if (ask(source, *release, &query, &offered, err) < 0)
			return -1;
		if (offered.len)
			strv_add(&serving, *release);
	}

	auto_free char *list = strv_join(&serving, ", ");

	error_of(err, ERROR_MISSING, "%s has no %s%s%s for CUDA %s on %s%s%s", source->shown, title,
		 asked.count ? " " : "", version_text(asked).text, version_text(query.cuda).text,
		 query.platform->name, serving.len ? "; for that CUDA it has " : "", list);
	return serving.len
		       ? -1
		       : error_hint(err, "a file that you have downloaded can be given instead of a version");
}

/* Returns 1 if the release serves. */
static int try_release(struct source *source, const char *release, struct query *query,
		       struct components *offered, struct error *err)
{
	struct query trial = *query;
	size_t before = offered->len;

	if (ask(source, release, &trial, offered, err) < 0)
		return -1;
	if (offered->len == before)
		return 0;
	*query = trial;
	return 1;
}

int release_find(struct source *source, struct version asked, struct query *query, struct components *offered,
		 struct error *err)
{
	const struct platform *platform = query->platform ?: platform_of_machine(asked.part[0]);
	scoped(strv) releases = {0};
	/* An exact release needs no index. */
	int found = asked.count == 3 ? try_release(source, version_text(asked).text, query, offered, err) : 0;

	if (!found && source_releases(source, query->product, platform, &releases, err) < 0)
		return -1;
	for (size_t i = releases.len; !found && i--;)
		if (version_matches(version_of(releases.items[i]), asked) &&
		    !(found = try_release(source, releases.items[i], query, offered, err)) &&
		    is_toolkit(query))
			strv_remove_at(&releases, i);
	if (found)
		return found < 0 ? -1 : 0;
	return is_toolkit(query) ? no_such_toolkit(source, &releases, asked, platform, err)
				 : no_such_library(source, &releases, asked, *query, err);
}
