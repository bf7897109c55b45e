#include "cmd/commands.h"
#include "cmd/list_usage.h"
#include "select/selection.h"
#include "source/source.h"
#include "store/fixups.h"
#include "store/usage.h"
#include "ui/print.h"
#include "ui/show.h"

static struct short_text time_of(const struct receipt *receipt)
{
	return list_usage_time(receipt->installed / 1000000);
}

struct facts {
	struct strv checks, request;
	int64_t alone;
	struct in_use in_use;
};

static void facts_clear(struct facts *facts)
{
	strv_clear(&facts->checks);
	strv_clear(&facts->request);
	in_use_clear(&facts->in_use);
}

static int gather(const struct prefix *prefix, struct reporter *reporter, struct facts *facts,
		  struct error *err)
{
	scoped(prefixes) neighbours = {0};
	scoped(usage) usage = {0};
	scoped(strbuf) request = {0};

	if (prefixes_list(prefix->root, &neighbours, reporter, err) < 0)
		return -1;
	usage_init(&usage, &neighbours);
	facts->alone = usage_alone(&usage, prefix);
	inventory_last_checks(prefix->root, prefix->name, &facts->checks);
	request_write(&request, &prefix->receipt.plan.request, true, ' ');
	strbuf_replace(&request, "request ", "");
	strv_split(&facts->request, request.data, "\n");
	return 0;
}

static json_t *component_json(const struct component *component)
{
	auto_free char *source = source_name_of(component);

	return json_pack("{s:s, s:s, s:s, s:o, s:o, s:b, s:o}", "name", component->name, "version",
			 component->version, "sha256", component->sha256, "url",
			 json_of_text(component->url ?: component->location), "license",
			 json_of_text(component->license), "static", component->with_static, "source",
			 json_of_text(source));
}

static void print_json(const struct prefix *prefix, const struct facts *facts)
{
	const struct receipt *receipt = &prefix->receipt;
	const struct strv *checks = &facts->checks;
	json_t *json = show_prefix_json(prefix), *components = json_array(), *recorded = json_array();

	vec_each (component, &receipt->plan.components)
		json_array_append_new(components, component_json(component));
	for (size_t row = 0; row < checks->len; row += RECORDED_CELLS) {
		static const char *const keys[RECORDED_CELLS] = {"name", "status", "detail", "time",
								 "host", "driver", "gpu"};
		json_t *check = json_object();

		for (size_t i = 0; i < RECORDED_CELLS; i++)
			json_object_set_new(
				check, keys[i],
				json_of_text(*checks->items[row + i] ? checks->items[row + i] : NULL));
		json_array_append_new(recorded, check);
	}
	json_extend(json, json_pack("{s:o, s:s, s:o, s:o, s:o, s:I, s:I, s:o, s:o}", "platform",
				    json_of_text(receipt->plan.platform), "installed", time_of(receipt).text,
				    "base", json_of_text(receipt->plan.base), "host_compiler",
				    json_of_text(receipt->host_compiler), "fixups",
				    json_of_texts(&receipt->fixups), "files", (json_int_t)receipt->files.len,
				    "bytes", (json_int_t)listing_bytes(&receipt->files), "components",
				    components, "checks", recorded));
	json_extend(json, json_pack("{s:o, s:I, s:o}", "environment", json_of_text(receipt->environment),
				    "bytes_alone", (json_int_t)facts->alone, "request",
				    json_of_texts(&facts->request)));
	json_extend(json, list_usage_json(&facts->in_use, prefix));
	json_emit(json);
}

static void print_field(const char *label, const char *value)
{
	if (value && *value)
		print_line(stdout, "%-14s %s", label, value);
}

/* Shows each component's source if any differs from the prefix's. */
static void print_components(const struct plan *plan)
{
	const struct components *components = &plan->components;
	scoped(strv) cells = {0};
	scoped(strv) sources = {0};
	bool mixed = false;

	vec_each (component, components) {
		strv_add_owned(&sources, source_name_of(component));
		mixed |= !text_is(sources.items[sources.len - 1], plan->source);
	}
	vec_each (component, components)
		if (component == components->items || !text_is(component->name, component[-1].name))
			strv_add_all(&cells,
				     (const char *const[]){
					     "", component->name, component->version,
					     mixed ? sources.items[component - components->items] : "",
					     show_licence_name(component) ?: "",
					     component->libraries_only ? "libraries only"
					     : component->with_static  ? "static too"
								       : "",
					     NULL});
	if (cells.len)
		puts("components");
	print_table(&cells, 6);
}

static void print_text(const struct prefix *prefix, const struct facts *facts)
{
	const struct receipt *receipt = &prefix->receipt;
	const struct strv *checks = &facts->checks;
	char *const *first = checks->items;
	auto_free char *request = strv_join(&facts->request, ", ");

	print_field("name", prefix->name);
	print_field("CUDA", version_text(receipt->plan.cuda).text);
	library_each (i)
		print_field(library_table[i].title, version_text(receipt->plan.libraries[i]).text);
	print_field("asked for", request);
	print_field("prefix", prefix->path);
	print_field("built on", receipt->plan.base);
	print_field("platform", receipt->plan.platform);
	print_field("source", receipt->plan.source);
	print_field("installed", time_of(receipt).text);
	list_usage_print(&facts->in_use, prefix);
	if (!receipt->adopted)
		printf("%-14s %s in %zu files; %s on disk for this prefix alone\n", "size",
		       text_size(listing_bytes(&receipt->files)).text, receipt->files.len,
		       text_size(facts->alone).text);
	print_field("host compiler", receipt->host_compiler
					     ?: OS_IS_WINDOWS ? "the cl.exe on PATH"
							      : "the g++ on PATH");
	vec_each (fixup, &receipt->fixups) {
		auto_free char *line = xasprintf("%s: %s", *fixup, fixups_describe(*fixup));

		print_wrapped(stdout, "fix-up         ", 15, line);
	}
	print_components(&receipt->plan);
	if (checks->len)
		printf("checked %s on %s%s%s%s%s\n", first[RECORDED_TIME], first[RECORDED_HOST],
		       *first[RECORDED_DRIVER] ? ", driver " : "", first[RECORDED_DRIVER],
		       *first[RECORDED_GPU] ? ", " : "", first[RECORDED_GPU]);
	for (size_t row = 0; row < checks->len; row += RECORDED_CELLS)
		show_check(stdout, first[row + RECORDED_NAME], first[row + RECORDED_STATUS],
			   first[row + RECORDED_DETAIL]);
}

static int run(struct call *call, struct error *err)
{
	scoped(selection) selection = {0};
	scoped(facts) facts = {0};
	struct prefix *prefix = &selection.prefix;

	if (inventory_check_schema(call->roots.own, err) < 0 ||
	    selection_need_prefix(&call->roots, call_word(call), &selection, err) < 0 ||
	    receipt_read_whole(prefix->folder, &prefix->receipt, err) < 0 ||
	    gather(prefix, call->reporter, &facts, err) < 0)
		return -1;
	in_use_init(&facts.in_use, &call->roots);
	(call_flag(call, "json") ? print_json : print_text)(prefix, &facts);
	return 0;
}

const struct command info_command = {
	.name = "info",
	.arguments = "[SPEC]",
	.summary = "show the details of an installed prefix",
	.examples = "info\ninfo 12.4 --json",
	.options = OPTIONS(OPTION_JSON),
	.max_words = 1,
	.completion = COMPLETE_PREFIXES,
	.run = run,
};
