/* Tells the builds under `run` and `exec` which GPUs to compile for. See docs/gpus.md. */
#include "ops/launch_gpu.h"
#include "base/environ.h"
#include "base/path.h"
#include "host/gpu_list.h"
#include "model/gpu_target.h"
#include "ops/launch.h"
#include "select/gencode.h"

struct architecture {
	struct version cc;
	bool with_ptx;
};

/* Sorted, with no duplicates. */
struct architectures {
	VEC(struct architecture);
};

static void architectures_clear(struct architectures *list)
{
	free(take(*list).items);
}

static int compare_architectures(const void *a, const void *b)
{
	return version_compare(((const struct architecture *)a)->cc, ((const struct architecture *)b)->cc);
}

static void add_architecture(struct architectures *list, struct version cc, bool with_ptx)
{
	vec_each (known, list)
		if (version_compare(known->cc, cc) == 0) {
			known->with_ptx |= with_ptx;
			return;
		}
	*vec_push(list) = (struct architecture){cc, with_ptx};
	vec_sort(list, compare_architectures);
}

/*
 * Adds the architecture that this toolkit compiles for the GPU. Returns false if the GPU is too old for it.
 */
static bool add_gpu(struct architectures *list, const struct compat *compat, struct version cc,
		    struct version cuda)
{
	bool exact = !cuda.count || compat_gpu_fit(compat, cc, cuda) == GPU_FITS;
	struct version best = exact ? cc : compat_best_architecture(compat, cc, cuda);

	/* The nearest older architecture may be that of a Jetson, such as 8.7 for 8.9. */
	while (!exact && gpu_is_tegra(best.part[0] * 10 + best.part[1])) {
		best.part[1]--;
		best = compat_best_architecture(compat, best, cuda);
	}
	if (best.count)
		add_architecture(list, best, best.part[0] != cc.part[0]);
	return best.count;
}

static char *format_list(const struct table *table, const struct strv *row, const struct architectures *list)
{
	const char *separator = table_cell(table, row, "separator");
	scoped(strv) items = {0};

	vec_each (architecture, list) {
		auto_free char *major = xasprintf("%d", architecture->cc.part[0]);
		auto_free char *minor = xasprintf("%d", architecture->cc.part[1]);
		scoped(strbuf) item = {0};

		strbuf_puts(&item, table_cell(table, row, "item"));
		strbuf_replace(&item, "{x}", major);
		strbuf_replace(&item, "{y}", minor);
		strbuf_replace(&item, "{a}", architecture->cc.part[0] >= 9 ? "a" : "");
		strbuf_puts(&item, architecture->with_ptx ? table_cell(table, row, "ptx") : "");
		strv_add_unique(&items, item.data);
	}
	return strv_join(&items, text_is(separator, "space") ? " " : separator);
}

static bool is_preset(const struct strv *env, const char *name)
{
	return *(environ_get(env, name) ?: "");
}

/*
 * If `defaults` is given, it holds patterns for the table's `default` column, and only unset variables are
 * set. Otherwise all variables are set.
 */
static void set_variables(struct strv *env, const struct architectures *list, const char *defaults)
{
	scoped(table) table = {0};

	table_load(&table, "build-variables.tsv");
	vec_each (row, &table) {
		const char *name = row->items[0];
		auto_free char *value = format_list(&table, row, list);

		if (list->len && (!defaults || (text_matches(table_cell(&table, row, "default"), defaults) &&
						!is_preset(env, name))))
			environ_set(env, name, value);
	}
}

/* Without it, many packages build for the CPU only when they see no GPU. */
static void force_cuda(struct strv *env)
{
	if (!is_preset(env, "FORCE_CUDA"))
		environ_set(env, "FORCE_CUDA", "1");
}

/* Turns on the filter in nvcc's launcher. A compiler cache in front of it sees the unfiltered command, so it
 * needs the list in its keys. */
static void set_filter(struct strv *env, const struct driver *gpus)
{
	scoped(strv) capabilities = {0};

	for (size_t i = 0; i < gpus->gpu_count; i++)
		strv_add(&capabilities, version_text(gpus->gpus[i].cc).text);
	strv_sort(&capabilities);

	auto_free char *list = strv_join(&capabilities, ",");

	environ_set(env, GENCODE_GPUS, list);
	for (const char *const *name = ARGV("CCACHE_NAMESPACE", "SCCACHE_C_CUSTOM_CACHE_BUSTER"); *name;
	     name++) {
		const char *old = environ_get(env, *name) ?: "";
		auto_free char *tag = xasprintf("cudaenv-gpu-%s", list);
		auto_free char *value = xasprintf("%s%s%s", old, *old ? "+" : "", tag);

		if (!text_ends(old, tag))
			environ_set(env, *name, value);
	}
}

static int build_for_list(struct launch *launch, const struct compat *compat, struct error *err)
{
	struct version cuda = launch->prefix->receipt.plan.cuda;
	scoped(architectures) list = {0};
	struct driver gpus = {0};

	if (gpu_list_has_native(launch->gpus)) {
		if (machine_ask(launch->machine, err) < 0)
			return -1;
		gpus = launch->machine->driver;
	}
	if (gpu_list_apply(launch->gpus, &gpus, err) < 0)
		return -1;
	for (size_t i = 0; i < gpus.gpu_count; i++)
		if (!add_gpu(&list, compat, gpus.gpus[i].cc, cuda)) {
			auto_free char *problem = compat_gpu_problem(compat, &gpus.gpus[i], cuda);

			error_set(err, "%s", problem);
			return error_hint(err, "select another version, or leave that GPU out of the list");
		}
	set_variables(&launch->env, &list, NULL);
	set_filter(&launch->env, &gpus);
	force_cuda(&launch->env);
	/* A cudaenv that the command starts then chooses and builds for the same GPUs. */
	environ_set(&launch->env, "CUDAENV_GPU", launch->gpus);
	return 0;
}

/* NVML still lists the GPUs then, but torch finds none. */
static bool hides_all_gpus(const struct strv *env)
{
	const char *visible = environ_get(env, "CUDA_VISIBLE_DEVICES");

	return visible && (!*visible || *visible == '-');
}

static int set_defaults(struct launch *launch, const struct compat *compat, struct error *err)
{
	const struct driver *driver = &launch->machine->driver;
	struct version cuda = launch->prefix->receipt.plan.cuda;
	scoped(architectures) list = {0};
	struct driver portable = {0};

	if (machine_ask(launch->machine, err) < 0)
		return -1;
	if (driver->gpu_count && !hides_all_gpus(&launch->env)) {
		for (size_t i = 0; i < driver->gpu_count; i++)
			add_gpu(&list, compat, driver->gpus[i].cc, cuda);
		set_variables(&launch->env, &list, "always");
		return 0;
	}
	gpu_list_add_portable(&portable);
	for (size_t i = 0; i < portable.gpu_count; i++)
		if (compat_gpu_fit(compat, portable.gpus[i].cc, cuda) == GPU_FITS)
			add_architecture(&list, portable.gpus[i].cc, false);
	if (list.len)
		list.items[list.len - 1].with_ptx = true;
	set_variables(&launch->env, &list, "always no-gpu");
	force_cuda(&launch->env);
	return 0;
}

int launch_gpu(struct launch *launch, struct error *err)
{
	bool compiles = launch->prefix->name && path_holds(launch->prefix->path, PREFIX_NVCC);
	scoped(compat) compat = {0};

	if (launch->is_run)
		launch_gpu_set_jobs(&launch->env);
	if (!launch->gpus && !(launch->is_run && compiles))
		return 0;
	compat_init(&compat);
	return launch->gpus ? build_for_list(launch, &compat, err) : set_defaults(launch, &compat, err);
}
