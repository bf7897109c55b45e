#include "host/gpu_list.h"
#include "base/data.h"

enum {
	LONGEST_LIST = 4096
};

/* Parts of a product's name that do not affect its compute capability. */
static const char ignored_words[] = "nvidia geforce tesla ti super laptop gpu generation max q nvl pcie "
				    "sxm sxm[0-9] hbm[0-9]* [0-9]gb [0-9][0-9]gb [0-9][0-9][0-9]gb";

struct parser {
	struct table names, known;
	struct driver found;
	bool has_native;
};

static void parser_clear(struct parser *parser)
{
	table_clear(&parser->names);
	table_clear(&parser->known);
}

static void add_gpu(struct driver *driver, const char *name, struct version cc)
{
	for (size_t i = 0; i < driver->gpu_count; i++)
		if (version_compare(driver->gpus[i].cc, cc) == 0)
			return;
	if (driver->gpu_count == COUNT(driver->gpus))
		return;

	struct gpu *gpu = &driver->gpus[driver->gpu_count++];

	gpu->cc = cc;
	snprintf(gpu->name, sizeof(gpu->name), "%.*s", (int)sizeof(gpu->name) - 1, name);
}

/* Reads 8.6, 86, sm_86, sm86, compute_86, 9.0a, 8.6+ptx and 86-real. Other text gives an empty version. */
static struct version read_capability(const char *item)
{
	const char *prefixed = text_after(item, "sm") ?: text_after(item, "compute");
	const char *number = prefixed ? prefixed + strspn(prefixed, "_-") : item;
	struct version cc;
	const char *rest = version_scan(number, &cc);

	if (!rest)
		return (struct version){0};
	if (*rest == 'a' || *rest == 'f')
		rest++;
	if (*rest && !text_matches(rest, "+ptx -real -virtual"))
		return (struct version){0};
	return cc.count == 1 ? (struct version){2, {cc.part[0] / 10, cc.part[0] % 10}} : cc;
}

/* "nvidia geforce rtx 3080ti" becomes "rtx3080". */
static char *simplify_name(const char *item)
{
	scoped(strv) words = {0};
	struct strbuf name = {0};

	strv_split(&words, item, " \t_-");
	vec_each (word, &words) {
		if (text_matches(*word, "*[0-9]ti"))
			(*word)[strlen(*word) - strlen("ti")] = '\0';
		if (!text_matches(*word, ignored_words))
			strbuf_puts(&name, *word);
	}
	return strbuf_detach(&name);
}

/* Returns whether the item names a GPU. */
static bool add_item(struct parser *parser, const char *typed)
{
	auto_free char *item = text_lower(xstrdup(typed));
	struct version cc = read_capability(item);
	auto_free char *name = simplify_name(item);
	bool matched = false;

	if (text_is(item, "native")) {
		parser->has_native = true;
		return true;
	}
	if (cc.count && table_find(&parser->known, version_text(cc).text)) {
		auto_free char *label = xasprintf("sm_%d%d GPU", cc.part[0], cc.part[1]);

		add_gpu(&parser->found, label, cc);
		return true;
	}
	if (text_has_control(item))
		return false;
	vec_each (row, &parser->names)
		if (text_matches(name, table_cell(&parser->names, row, "names"))) {
			add_gpu(&parser->found, typed, version_of(row->items[0]));
			matched = true;
		}
	return matched;
}

static int refuse(const char *item, struct error *err)
{
	auto_free char *shown = text_escape(item, strlen(item));

	error_of(err, ERROR_USAGE, "unknown GPU '%s' in --gpu or CUDAENV_GPU", shown);
	return error_hint(err,
			  "give 'native', a name such as h100 or rtx4090, or a compute capability such as "
			  "8.6 or sm_120");
}

static int parse(struct parser *parser, const char *list, struct error *err)
{
	scoped(strv) items = {0};

	if (strlen(list) > LONGEST_LIST)
		return error_of(err, ERROR_USAGE, "the list of GPUs is longer than %d bytes", LONGEST_LIST);
	table_load(&parser->names, "gpu-names.tsv");
	table_load(&parser->known, "gpus.tsv");
	strv_split(&items, list, ",;\r\n");
	vec_each (each, &items) {
		const char *item = text_trim(*each);
		scoped(strv) words = {0};

		/* Spaces are either part of one name ("RTX 4090") or separators ("8.0 9.0"). */
		if (add_item(parser, item))
			continue;
		strv_split(&words, item, " \t");
		vec_each (word, &words)
			if (!add_item(parser, *word))
				return refuse(item, err);
	}
	return parser->found.gpu_count || parser->has_native ? 0 : refuse(list, err);
}

const char *gpu_list_setting(const char *option)
{
	return option ?: setting("CUDAENV_GPU");
}

int gpu_list_check(const char *list, struct error *err)
{
	scoped(parser) parser = {0};

	return list ? parse(&parser, list, err) : 0;
}

bool gpu_list_has_native(const char *list)
{
	scoped(parser) parser = {0};
	struct error ignored;

	return list && parse(&parser, list, &ignored) == 0 && parser.has_native;
}

int gpu_list_apply(const char *list, struct driver *driver, struct error *err)
{
	scoped(parser) parser = {0};

	if (!list)
		return 0;
	if (parse(&parser, list, err) < 0)
		return -1;
	if (parser.has_native && !driver->gpu_count) {
		auto_free char *trouble = driver_trouble(driver);

		error_set(err, "the GPU list has 'native', but there is no GPU to build for: %s", trouble);
		return error_hint(err, "name the GPUs that will run the code, such as --gpu a100,h100");
	}
	for (size_t i = 0; parser.has_native && i < driver->gpu_count; i++)
		add_gpu(&parser.found, driver->gpus[i].name, driver->gpus[i].cc);
	memcpy(driver->gpus, parser.found.gpus, sizeof(driver->gpus));
	driver->gpu_count = parser.found.gpu_count;
	return 0;
}

void gpu_list_add_portable(struct driver *driver)
{
	scoped(table) names = {0};

	table_load(&names, "gpu-names.tsv");
	vec_each (row, &names)
		if (*table_cell(&names, row, "portable"))
			add_gpu(driver, row->items[0], version_of(row->items[0]));
}
