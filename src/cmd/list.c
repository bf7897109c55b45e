#include "base/path.h"
#include "cmd/commands.h"
#include "cmd/list_components.h"
#include "cmd/list_outdated.h"
#include "cmd/list_remote.h"
#include "cmd/list_usage.h"
#include "cmd/options.h"
#include "select/selection.h"
#include "store/usage.h"
#include "ui/print.h"
#include "ui/show.h"

struct listing_view {
	const char *own_root, *selected, *linked; /* the last two may be NULL */
	bool has_libraries;                       /* some prefix has a library other than cuDNN */
	struct usage usage;
	struct in_use in_use;
	json_t *json;
	struct strv cells;
};

/* "nccl2.21.5 cutensor2.0.2", or "". */
static char *other_libraries(const struct plan *plan)
{
	struct strbuf words = {0};

	library_each (i)
		if (i != LIBRARY_CUDNN && plan->libraries[i].count) {
			strbuf_separate(&words, " ");
			strbuf_printf(&words, "%s%s", library_table[i].name,
				      version_text(plan->libraries[i]).text);
		}
	return strbuf_detach(&words);
}

static void add_prefix(struct listing_view *view, const struct prefix *prefix)
{
	const struct plan *plan = &prefix->receipt.plan;
	const char *adopted = prefix->receipt.adopted;
	bool selected = text_is(prefix->folder, view->selected),
	     linked = view->linked && path_same(view->linked, prefix->path);
	int64_t alone = usage_alone(&view->usage, prefix);
	auto_free char *libraries = other_libraries(plan);
	struct error ignored;
	bool vanished = prefix_check_present(prefix, &ignored) < 0;

	if (view->json) {
		json_t *item = show_prefix_json(prefix);

		json_extend(item, json_pack("{s:b, s:b, s:b, s:I}", "selected", selected, "linked", linked,
					    "vanished", vanished, "bytes_alone", (json_int_t)alone));
		json_extend(item, list_usage_json(&view->in_use, prefix));
		json_array_append_new(view->json, item);
		return;
	}
	strv_add_owned(&view->cells, xasprintf("%c %s", selected ? '*' : ' ', prefix->name));
	strv_add(&view->cells, version_text(plan->cuda).text);
	strv_add(&view->cells, plan->libraries[LIBRARY_CUDNN].count
				       ? version_text(plan->libraries[LIBRARY_CUDNN]).text
				       : "-");
	if (view->has_libraries)
		strv_add(&view->cells, *libraries ? libraries : "-");
	strv_add(&view->cells, adopted ? "-" : text_size(alone).text);
	strv_add_owned(&view->cells, list_usage_cell(&view->in_use, prefix));
	strv_add_owned(&view->cells, xasprintf("%s%s%s%s%s", adopted ? "adopted: " : "", adopted ?: plan->base ?: plan->source,
					       text_is(prefix->root, view->own_root) ? "" : " (shared)", vanished ? " (vanished)" : "", linked ? " (system link)" : ""));
}

/* Returns the number of columns. */
static size_t add_heading(struct listing_view *view, const struct prefixes *prefixes)
{
	vec_each (prefix, prefixes) {
		auto_free char *libraries = other_libraries(&prefix->receipt.plan);

		view->has_libraries |= *libraries != 0;
	}
	strv_split(&view->cells,
		   view->has_libraries ? "  NAME|CUDA|CUDNN|LIBRARIES|ALONE|USED|SOURCE"
				       : "  NAME|CUDA|CUDNN|ALONE|USED|SOURCE",
		   "|");
	return view->cells.len;
}

static void listing_view_clear(struct listing_view *view)
{
	usage_clear(&view->usage);
	in_use_clear(&view->in_use);
	json_decref(view->json);
	strv_clear(&view->cells);
}

static int list_installed(const struct call *call, struct error *err)
{
	auto_free char *link = roots_system_link();
	auto_free char *linked = realpath(link, NULL);
	auto_free char *first_hop = path_link_target(link);
	scoped(prefixes) prefixes = {0};
	scoped(selection) selection = {0};
	scoped(listing_view) view = {.own_root = call->roots.own,
				     .linked = linked,
				     .json = call_flag(call, "json") ? json_array() : NULL};

	if (inventory_check_schema(call->roots.own, err) < 0 ||
	    prefixes_list_all(&call->roots, &prefixes, call->reporter, err) < 0)
		return -1;
	if (selection_resolve(&call->roots, NULL, &selection, err) < 0)
		print_note("warning: %s", err->message);
	view.selected = selection.prefix.folder;
	usage_init(&view.usage, &prefixes);
	in_use_init(&view.in_use, &call->roots);

	size_t columns = add_heading(&view, &prefixes);

	vec_each (prefix, &prefixes)
		add_prefix(&view, prefix);
	if (view.json) {
		json_emit(take(view.json));
		return 0;
	}
	if (prefixes.len)
		print_table(&view.cells, columns);
	else
		print_note("nothing is installed; try 'cudaenv install auto' or 'cudaenv adopt'");
	if (first_hop)
		print_line(stdout, "%s -> %s%s", link, linked ?: first_hop,
			   linked ? "" : " (which no longer exists)");
	return 0;
}

static int run(struct call *call, struct error *err)
{
	if (call_exclude(call, "outdated", "components remote cudnn platform", err) < 0)
		return -1;
	if (call_flag(call, "components"))
		return call_exclude(call, "components", "remote cudnn", err) < 0 ? -1
										 : list_components(call, err);
	if (call_flag(call, "remote"))
		return list_remote(call, err);
	if (call_word(call))
		return error_of(err, ERROR_USAGE, "list takes a version only with --remote or --components");
	if (call_flag(call, "outdated"))
		return list_outdated(call, err);
	if (call_flag(call, "cudnn") || call_flag(call, "source") || call_flag(call, "platform"))
		return error_of(err, ERROR_USAGE, "--cudnn, --source and --platform require --remote");
	return list_installed(call, err);
}

const struct command list_command = {
	.name = "list",
	.alias = "ls",
	.arguments = "[SPEC]",
	.summary = "list installed or available versions",
	.examples = "list\nlist --outdated\nlist --remote\nlist --remote --cudnn\nlist --components 12.4",
	.options = OPTIONS(
		{.name = "remote", .help = "the versions that can be installed, oldest first"},
		{.name = "cudnn", .help = "with --remote: list cuDNN versions"},
		{.name = "outdated", .help = "prefixes that have a newer patch release or library"},
		{.name = "components", .help = "each component and library, and its sources"}, OPTION_SOURCE,
		OPTION_PLATFORM("with --remote: list for another platform"), OPTION_OFFLINE, OPTION_JSON),
	.max_words = 1,
	.run = run,
};
