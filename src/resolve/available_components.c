#include "resolve/available_components.h"
#include "resolve/release.h"

struct inquiry {
	struct query query;
	struct components *archives;
};

static int try_release(struct source *source, const char *label, void *context, struct error *err)
{
	struct inquiry *inquiry = context;
	struct query query = inquiry->query;
	size_t before = inquiry->archives->len;

	query.label = label;
	query.release = version_cut(version_of(label), 3);
	if (text_is(query.product, "cuda"))
		query.cuda = query.release;
	if (source->kind->offer(source, &query, inquiry->archives, err) < 0)
		return err->kind == ERROR_MISSING ? 0 : -1;
	if (inquiry->archives->len > before)
		inquiry->query.cuda = query.cuda;
	return inquiry->archives->len > before;
}

/* `cuda` becomes the release that was found, for the libraries and the later sources. */
static int ask_source(struct source *source, struct version *cuda, const struct platform *platform,
		      struct components *archives, struct error *err)
{
	const struct table *catalog = &source->owner->catalog;
	scoped(components) wanted = {0};
	scoped(strv) labels = {0};
	struct inquiry inquiry = {{"cuda", .cuda = *cuda, .platform = platform, .wanted = &wanted}, archives};

	vec_each (row, catalog)
		if (catalog_in_toolkit(catalog, row->items[0]))
			request_wish(&wanted, row->items[0], true, false);
	if (release_find(source, "cuda", version_cut(*cuda, source->kind->knows_minors ? 2 : 3), platform,
			 try_release, &inquiry, &labels, err) < 0)
		return -1;
	if (cuda->count < 2)
		*cuda = version_cut(inquiry.query.cuda, 2);
	for (int i = 0; cuda->count > 1 && i < LIBRARY_COUNT; i++) {
		components_clear(&wanted);
		strv_clear(&labels);
		request_wish(&wanted, library_table[i].component, false, false);
		inquiry.query.product = library_table[i].name;
		if (release_find(source, library_table[i].name, (struct version){0}, platform, try_release,
				 &inquiry, &labels, err) < 0 &&
		    err->kind != ERROR_MISSING)
			return -1;
	}
	return 0;
}

int available_components(struct sources *sources, struct version cuda, const struct platform *platform,
			 struct available *available, struct error *err)
{
	vec_each (source, sources) {
		struct source_offer *source_offer = vec_push(available);

		source_offer->source = source;
		if (ask_source(source, &cuda, platform ?: platform_of_machine(cuda.part[0]),
			       &source_offer->archives, err) == 0)
			continue;
		if (err->kind == ERROR_INTERRUPTED)
			return -1;
		report(sources->reporter, "warning: %s", err->message);
	}
	return 0;
}

void available_clear(struct available *available)
{
	vec_each (source_offer, available)
		components_clear(&source_offer->archives);
	free(take(*available).items);
}
