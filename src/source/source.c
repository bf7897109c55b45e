#include "source/source.h"
#include "base/path.h"

#define DEFAULT_SOURCES "nvidia conda pypi"

/* redist is last, since it accepts any word as a folder name. */
static const struct source_kind *const kinds[] = {&conda_kind, &venv_kind, &wheels_kind, &files_kind,
						  &redist_kind};

void source_clear(struct source *source)
{
	if (source->kind && source->kind->close)
		source->kind->close(source);
	free(source->base);
	free(source->shown);
	free(source->address_word);
	http_clear(&source->http);
	strv_clear(&source->manifests_used);
	*source = (struct source){0};
}

int source_open(const struct sources *sources, const char *word, struct source *source, struct error *err)
{
	source->owner = sources;
	for (size_t i = 0; i < COUNT(kinds) && !text_has_control(word); i++) {
		int opened = kinds[i]->open ? kinds[i]->open(source, word, err) : 0;

		if (opened) {
			source->kind = kinds[i];
			if (opened > 0 && strstr(source->shown, "://") && !text_is(source->shown, word))
				source->address_word = xstrdup(word);
			return opened < 0 ? -1 : 0;
		}
	}
	return error_of(err, ERROR_USAGE,
			"a source is 'nvidia', 'conda', 'pypi', 'venv', a folder, or an http or https URL");
}

int sources_init(struct sources *sources, const char *list, struct reporter *reporter, struct error *err)
{
	scoped(strv) lines = {0};
	scoped(strv) words = {0};

	sources->reporter = reporter;
	catalog_load(&sources->catalog);
	strv_split(&lines, list, "\r\n");
	/* A folder's name may contain spaces, and a password or a query may contain commas. */
	vec_each (line, &lines) {
		auto_free char *path = url_to_path(*line);

		strv_split(&words, *line, path_is_folder(path) ? "" : strpbrk(*line, "@?") ? " \t" : " \t,");
	}
	sources->named = words.len;
	if (!sources->named)
		strv_split(&words, DEFAULT_SOURCES, " ");
	vec_each (word, &words)
		if (source_open(sources, *word, vec_push(sources), err) < 0)
			return -1;
	vec_each (source, sources)
		sources->names_environment |= source->kind == &venv_kind;
	return 0;
}

bool sources_keep_copyable(struct sources *sources)
{
	size_t kept = 0;

	vec_each (source, sources)
		if (source->kind->scheme)
			source_clear(source);
		else
			sources->items[kept++] = *source;
	sources->len = kept;
	return kept;
}

void sources_clear(struct sources *sources)
{
	vec_each (source, sources)
		source_clear(source);
	table_clear(&sources->catalog);
	strv_clear(&sources->recalled);
	free(sources->cache);
	free(take(*sources).items);
}

int source_releases(struct source *source, const char *product, const struct platform *platform,
		    struct strv *labels, struct error *err)
{
	if (source->kind->releases(source, product, platform, labels, err) < 0)
		return -1;
	version_sort(labels);
	return 0;
}

int source_has_release(struct source *source, const char *product, const char *label,
		       const struct platform *platform, struct error *err)
{
	return source->kind->has_release ? source->kind->has_release(source, product, label, platform, err)
					 : 1;
}

char *source_shown_address(const struct source *source, const struct component *archive)
{
	if (!source->kind->address)
		return NULL;
	return url_is_nvidias(source->base) ? source->kind->address(source, archive)
					    : url_shown(source->base, archive->location);
}

struct component *source_add_offer(const struct source *source, const struct component *wanted,
				   struct component found, struct components *offered)
{
	auto_free char *url = source_shown_address(source, &found);

	found.url = url ?: found.url ?: found.location;
	return components_add_part(offered, &found, wanted);
}

const struct source_kind *source_kind_of(const struct component *archive)
{
	if (component_is_local(archive))
		return &files_kind;
	for (size_t i = 0; i < COUNT(kinds); i++)
		if (kinds[i]->scheme ? text_after(archive->location, kinds[i]->scheme) != NULL
				     : !strchr(archive->location, ':'))
			return kinds[i];
	return NULL;
}

bool source_has_file(const struct component *archive)
{
	const struct source_kind *kind = source_kind_of(archive);

	return !kind || !kind->hashes_contents;
}
