#include "source/legacy.h"
#include "host/compat.h"

static void load(const char *product, struct table *table)
{
	if (text_is(product, "cuda"))
		table_load(table, "runfiles.tsv");
	else if (text_is(product, "cudnn"))
		table_load(table, "cudnn-archives.tsv");
}

static const char *location_of(const char *url)
{
	return text_after(strstr(url, "/compute/") ?: "", "/compute/") ?: "";
}

static struct version release_of(const struct strv *row)
{
	return version_cut(version_of(row->items[0]), 3);
}

bool legacy_covers(const char *product, struct version release)
{
	const char *first_manifest = text_is(product, "cuda")    ? "11.4.2"
				     : text_is(product, "cudnn") ? "8.5.0"
								 : "0";

	return version_compare(release, version_of(first_manifest)) < 0;
}

void legacy_releases(const char *product, const struct platform *platform, struct strv *releases)
{
	scoped(table) table = {0};

	load(product, &table);
	vec_each (row, &table)
		if (text_is(table_cell(&table, row, "platform"), platform->name))
			strv_add_unique(releases, version_text(release_of(row)).text);
}

void legacy_locations(const char *product, struct version release, const struct platform *platform,
		      struct strv *locations)
{
	scoped(table) table = {0};

	load(product, &table);
	vec_each (row, &table)
		if (version_compare(release_of(row), release) == 0 &&
		    text_is(table_cell(&table, row, "platform"), platform->name))
			strv_add(locations, location_of(table_cell(&table, row, "url")));
}

void legacy_offer(const struct source *source, const struct query *query, struct components *offered)
{
	scoped(table) table = {0};
	bool is_toolkit = text_is(query->product, "cuda");

	load(query->product, &table);
	vec_each (row, &table) {
		if (version_compare(release_of(row), query->release) != 0 ||
		    !text_is(table_cell(&table, row, "platform"), query->platform->name) ||
		    (!is_toolkit && !compat_build_serves(version_of(table_cell(&table, row, "cuda")),
							 query->cuda, query->release)))
			continue;

		struct component found = {.version = row->items[0],
					  .size = -1,
					  .format = is_toolkit ? FORMAT_RUNFILE : FORMAT_REDIST,
					  .location = (char *)location_of(table_cell(&table, row, "url")),
					  .license = is_toolkit ? "CUDA Toolkit" : "cudnn"};

		snprintf(found.sha256, sizeof(found.sha256), "%s", table_cell(&table, row, "sha256"));
		/* Which components a runfile has shows only when it is unpacked; before 11.0 it has none. */
		vec_each (wanted, query->wanted)
			if (!is_toolkit || text_is(wanted->name, "toolkit") ||
			    (query->release.part[0] >= 11 &&
			     *catalog_cell(&source->owner->catalog, wanted->name, "profile")))
				source_add_offer(source, wanted, found, offered);
		return;
	}
}

char *legacy_runfile_url(const char *location)
{
	scoped(table) table = {0};

	load("cuda", &table);
	vec_each (row, &table)
		if (text_is(location_of(table_cell(&table, row, "url")), location))
			return xstrdup(table_cell(&table, row, "url"));
	return NULL;
}

char *legacy_cell(const char *product, const char *sha256, const char *column)
{
	scoped(table) table = {0};

	load(product, &table);
	vec_each (row, &table)
		if (text_is(table_cell(&table, row, "sha256"), sha256))
			return xstrdup(table_cell(&table, row, column));
	return NULL;
}
