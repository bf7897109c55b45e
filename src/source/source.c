#include "source/source.h"
#include "base/path.h"
#include "source/conda.h"
#include "source/legacy.h"
#include "source/redist.h"

#define NVIDIA "https://developer.download.nvidia.com/compute"

static int add_source(struct sources *sources, const char *word, struct error *err)
{
	struct source source = {.owner = sources};
	const char *folder = text_after(word, "file://") ?: word;

	if (strcasecmp(word, "nvidia") == 0) {
		source.base = xstrdup(NVIDIA);
		source.shown = xstrdup("nvidia");
	} else if (strcasecmp(word, "conda") == 0) {
		source.shown = xstrdup("conda");
	} else if (text_has_control(word) || (!url_is_remote(word) && strstr(folder, "://"))) {
		return error_of(err, ERROR_USAGE,
				"a source is 'nvidia', 'conda', a folder, or an http or https URL");
	} else {
		source.base = url_is_remote(word) ? xstrdup(word) : path_absolute(folder);
		for (size_t len = strlen(source.base); len > 1 && source.base[len - 1] == '/';)
			source.base[--len] = '\0';
		/* The folder above compute/ is as good. */
		if (!url_is_remote(word) && !path_holds(source.base, "cuda") &&
		    path_holds(source.base, "compute"))
			text_replace(&source.base, path_join(source.base, "compute"));
		source.shown = url_redact(source.base);
	}
	*vec_push(sources) = source;
	return 0;
}

int sources_init(struct sources *sources, const char *list, struct reporter *reporter, struct error *err)
{
	scoped(strv) lines = {0};
	scoped(strv) words = {0};

	sources->reporter = reporter;
	catalog_load(&sources->catalog);
	strv_split(&lines, list, "\r\n");
	/* A folder's name may have spaces, and a password commas. */
	vec_each (line, &lines)
		strv_split(&words, *line, path_is_folder(*line) ? "" : strchr(*line, '@') ? " \t" : " \t,");
	sources->named = words.len;
	if (!sources->named)
		strv_split(&words, "nvidia conda", " ");
	vec_each (word, &words)
		if (add_source(sources, *word, err) < 0)
			return -1;
	return 0;
}

static void drop_sources(struct sources *sources, bool only_conda)
{
	size_t kept = 0;

	vec_each (source, sources) {
		if (only_conda && source->base) {
			sources->items[kept++] = *source;
			continue;
		}
		free(source->base);
		free(source->shown);
		http_release(&source->http);
		strv_release(&source->manifests_used);
		conda_free(source->conda);
	}
	sources->len = kept;
}

bool sources_drop_conda(struct sources *sources)
{
	drop_sources(sources, true);
	return sources->len;
}

void sources_prefer(struct sources *sources, const char *shown)
{
	struct error ignored;

	if (sources->named || !(text_is(shown, "conda") || *shown == '/' || url_is_remote(shown)))
		return;
	drop_sources(sources, false);
	add_source(sources, shown, &ignored);
}

int sources_try(struct sources *sources, bool may_fall_back_to_conda,
		int (*attempt)(struct source *source, void *context, struct error *err), void *context,
		struct error *err)
{
	bool failed = false;

	vec_each (source, sources) {
		bool is_last = source == &sources->items[sources->len - 1];

		if (!source->base && source != sources->items && !may_fall_back_to_conda)
			continue;
		if (source->unreachable && !is_last &&
		    (sources->items[sources->len - 1].base || may_fall_back_to_conda))
			continue;
		if (failed)
			report(sources->reporter, "%s; trying %s", err->message, source->shown);
		if (attempt(source, context, err) == 0)
			return 0;
		if (err->kind != ERROR_UNREACHABLE)
			return -1;
		source->unreachable = failed = true;
	}
	if (!*err->hint)
		error_hint(err,
			   "check the network or https_proxy, or name a mirror or 'conda' with --source");
	return -1;
}

static char *address_at(const struct source *source, const char *location)
{
	/* The oldest runfiles are on another of NVIDIA's hosts. */
	char *elsewhere = text_is(source->base, NVIDIA) ? legacy_runfile_url(location) : NULL;

	return elsewhere ?: path_join(source->base, location);
}

int sources_address(const struct sources *sources, const struct component *component, char **address,
		    struct error *err)
{
	const struct source *chosen = NULL;

	if (component_is_local(component)) {
		*address = xstrdup(component->location);
		return 0;
	}
	vec_each (source, sources) {
		auto_free char *shown = source->base ? url_redact(source->base) : NULL;

		if (shown && !source->unreachable &&
		    (!chosen || (component->url && path_below(component->url, shown))))
			chosen = source;
	}
	if (component->url && (!chosen || !sources->named))
		*address = xstrdup(component->url);
	else if (chosen)
		*address = address_at(chosen, component->location);
	else
		return error_set(err, "%s needs a source in NVIDIA's layout; conda has other bytes",
				 path_name(component->location));
	return 0;
}

bool sources_give_up(struct sources *sources, const struct error *failure)
{
	bool gave_up = false;

	vec_each (source, sources) {
		if (failure->kind != ERROR_UNREACHABLE || !source->base || source->unreachable)
			continue;
		if (gave_up) {
			report(sources->reporter, "%s; trying %s", failure->message, source->shown);
			return true;
		}
		source->unreachable = gave_up = true;
	}
	return false;
}

void sources_release(struct sources *sources)
{
	drop_sources(sources, false);
	table_release(&sources->catalog);
	free(sources->cache);
	free(take(*sources).items);
}

int source_releases(struct source *source, const char *product, const struct platform *platform,
		    struct strv *releases, struct error *err)
{
	if (source->base)
		legacy_releases(product, platform, releases);
	if ((source->base ? redist_releases(source, product, releases, err)
			  : conda_releases(source, product, platform, releases, err)) < 0)
		return -1;
	version_sort(releases);
	return 0;
}

int source_offer(struct source *source, const struct query *query, struct components *offered,
		 struct error *err)
{
	if (!source->base)
		return conda_offer(source, query, offered, err);
	if (!legacy_covers(query->product, query->release))
		return redist_offer(source, query, offered, err);
	legacy_offer(source, query, offered);
	return 0;
}

struct component *source_add_offer(const struct source *source, const struct component *wanted,
				   struct component found, struct components *offered)
{
	auto_free char *address = source->base ? address_at(source, found.location) : xstrdup(found.location);
	auto_free char *url = url_redact(address);

	found.url = url;
	return components_add_part(offered, &found, wanted);
}
