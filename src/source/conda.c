/*
 * conda-forge as a source. It has CUDA minors, not releases, and splits each component into several packages.
 */
#include "source/conda.h"
#include "base/path.h"
#include "source/conda_channel.h"

#include <ctype.h>

/* "conda", or "conda:" with a channel's URL, folder or name. */
static int open_conda(struct source *source, const char *word, struct error *err)
{
	const char *named = text_after_nocase(word, CONDA_SCHEME);

	if (!named && strcasecmp(word, "conda") != 0)
		return 0;

	struct conda_channel *channel = source->state = xcalloc(1, sizeof(*channel));

	channel->owner = source->owner;
	channel->client.reporter = source->owner->reporter;
	if (!named) {
		source->shown = xstrdup("conda");
		return 1;
	}
	named = text_after(named, "file://") ?: named;

	bool is_folder = !strstr(named, "://") && (strspn(named, "./") || path_is_folder(named));

	channel->client.channel = is_folder ? path_absolute(named) : xstrdup(named);

	auto_free char *shown = url_redact(channel->client.channel);

	source->shown = xasprintf(CONDA_SCHEME "%s", shown);
	if (!is_folder && (!isalnum((unsigned char)*named)))
		return error_of(err, ERROR_USAGE,
				"'conda:' must be followed by a channel's URL, folder or name");
	return 1;
}

static void close_conda(struct source *source)
{
	conda_channel_clear(source->state);
	free(source->state);
}

static int add_versions(struct source *source, const struct platform *platform, const char *name, int parts,
			struct strv *labels, struct error *err)
{
	struct conda_channel *channel = source->state;

	if (conda_channel_search(channel, platform, name, err) < 0)
		return -1;
	vec_each (package, &channel->packages)
		if (text_is(package->name, name))
			strv_add_unique(labels,
					version_text(version_cut(version_of(package->version), parts)).text);
	return 0;
}

/* A mirror may have some of a minor's compiler and not the rest. */
static int drop_partial(struct source *source, const struct platform *platform, struct strv *minors,
			struct error *err)
{
	struct component marks[] = {{.name = "cuda_nvcc"}, {.name = "cuda_cudart"}};
	const struct components wanted = {.items = marks, .len = COUNT(marks)};

	for (size_t i = minors->len; i--;) {
		struct version minor = version_of(minors->items[i]);
		scoped(components) offered = {0};

		if (conda_offer(source,
				&(struct query){"cuda", minors->items[i], minor, minor, platform, &wanted},
				&offered, err) < 0)
			return -1;
		if (!offered.len)
			strv_remove_at(minors, i);
	}
	return 0;
}

static int list_releases(struct source *source, const char *product, const struct platform *platform,
			 struct strv *labels, struct error *err)
{
	int library = library_find(product);
	scoped(strv) entries = {0};

	if (library >= 0) {
		conda_entries(&source->owner->catalog, platform, library_table[library].component, &entries);
		return entries.len ? add_versions(source, platform, entries.items[0], 3, labels, err) : 0;
	}
	if (add_versions(source, platform, "cuda-nvcc-impl", 2, labels, err) < 0 ||
	    drop_partial(source, platform, labels, err) < 0 ||
	    add_versions(source, platform, "cudatoolkit", 2, labels, err) < 0)
		return -1;
	/* A client that cannot reach the channel may answer with an empty list. */
	return labels->len ? 0
			   : error_of(err, ERROR_UNREACHABLE, "the conda client finds no CUDA in %s",
				      text_after(source->shown, CONDA_SCHEME) ?: "conda-forge");
}

const char *conda_named_channel(const struct sources *sources)
{
	vec_each (source, sources)
		if (source->kind == &conda_kind)
			return ((const struct conda_channel *)source->state)->client.channel;
	return NULL;
}

const struct source_kind conda_kind = {
	.scheme = CONDA_SCHEME,
	.catalog_column = "conda",
	.statics = STATICS_APART,
	.knows_minors = true,
	/* Room for the packages, and for the client's unpacked copy of them. */
	.client_room = 300,
	.open = open_conda,
	.releases = list_releases,
	.offer = conda_offer,
	.fetch = conda_fetch,
	.close = close_conda,
};
