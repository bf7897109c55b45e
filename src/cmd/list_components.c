#include "cmd/list_components.h"
#include "cmd/options.h"
#include "resolve/available_components.h"
#include "select/selection.h"
#include "ui/json.h"
#include "ui/print.h"

struct row {
	const char *name;
	const struct component *shown; /* the installed archive, or else the first source's; may be NULL */
	bool installed;
	int64_t size;
	struct strv other_names, sources;
};

static void row_clear(struct row *row)
{
	strv_clear(&row->other_names);
	strv_clear(&row->sources);
}

static int64_t size_of(const struct components *archives, const char *name)
{
	int64_t size = 0;

	vec_each (archive, archives)
		if (text_is(archive->name, name))
			size = size < 0 || archive->size < 0 || archive->format == FORMAT_RUNFILE
				       ? -1
				       : size + archive->size;
	return size;
}

static void fill_row(struct row *row, const struct table *catalog, const struct plan *plan,
		     const struct available *available)
{
	const struct components *archives = &plan->components;
	const char *name = row->name;
	int library = library_find(name);

	row->shown = catalog_find(catalog, archives, name);
	row->installed = contents_hold(catalog, plan,
				       &(struct component){.name = (char *)name, .libraries_only = true}) ||
			 (library >= 0 && plan->libraries[library].count);
	vec_each (source_offer, available) {
		const struct component *offered = catalog_find(catalog, &source_offer->archives, name);

		if (offered)
			strv_add(&row->sources, source_offer->source->shown);
		if (offered && !row->shown) {
			row->shown = offered;
			archives = &source_offer->archives;
		}
	}
	row->size = row->shown ? size_of(archives, row->shown->name) : -1;
	row->name = catalog_short_name(catalog, name);
	vec_each (other, catalog)
		if (!text_is(other->items[0], row->name) &&
		    text_is(catalog_short_name(catalog, other->items[0]), row->name))
			strv_add(&row->other_names, other->items[0]);
	strv_split(&row->other_names, catalog_cell(catalog, name, "also"), " ");
}

static void show_row(const struct row *row, json_t *json, struct strv *cells)
{
	const char *version = row->shown ? row->shown->version : NULL;

	json_array_append_new(json, json_pack("{s:s, s:b, s:o, s:o, s:o, s:o}", "name", row->name,
					      "installed", row->installed, "version", json_of_text(version),
					      "size", json_of_size(row->size), "other_names",
					      json_of_texts(&row->other_names), "sources",
					      json_of_texts(&row->sources)));
	strv_add_owned(cells, xasprintf("%c %s", row->installed ? '*' : ' ', row->name));
	strv_add(cells, version ?: "-");
	strv_add(cells, row->size < 0 ? "-" : text_size(row->size).text);
	strv_add_owned(cells, row->sources.len ? strv_join(&row->sources, " ") : xstrdup("-"));
	strv_add_owned(cells, strv_join(&row->other_names, " "));
}

int list_components(const struct call *call, struct error *err)
{
	scoped(selection) selection = {0};
	scoped(sources) sources = {0};
	scoped(available) available = {0};
	scoped(strv) cells = {0};
	scoped(strv) seen = {0};
	json_auto_t *json = json_array();
	const struct plan *plan = &selection.prefix.receipt.plan;
	const struct platform *platform = NULL;

	if (selection_choose(&call->roots, call_word(call), &selection, err) < 0 ||
	    (selection_find_prefix(&call->roots, &selection, err) < 0 &&
	     selection.spec.kind != SPEC_VERSION) ||
	    options_open_sources(call, &sources, err) < 0 ||
	    (call_flag(call, "platform") && platform_find(call_value(call, "platform"), &platform, err) < 0))
		return -1;
	if (plan->source && !sources.named)
		sources_put_first(&sources, plan->source);
	if (available_components(&sources, plan->cuda.count ? plan->cuda : selection.spec.cuda, platform,
				 &available, err) < 0)
		return -1;
	strv_split(&cells, "  NAME|VERSION|DOWNLOAD|SOURCES|OTHER NAMES", "|");
	vec_each (entry, &sources.catalog) {
		scoped(row) row = {entry->items[0]};

		fill_row(&row, &sources.catalog, plan, &available);
		if (!strv_has(&seen, row.name) && (row.shown || !text_is(row.name, "toolkit")))
			show_row(&row, json, &cells);
		strv_add(&seen, row.name);
	}
	if (call_flag(call, "json")) {
		json_emit(take(json));
		return 0;
	}
	print_table(&cells, 5);
	if (selection.prefix.name)
		print_note("* marks what is in %s; 'cudaenv add NAME' adds another", selection.prefix.name);
	return 0;
}
