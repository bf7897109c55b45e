#include "host/compat.h"
#include "model/library.h"

void compat_init(struct compat *compat)
{
	table_load(&compat->toolkits, "toolkits.tsv");
	table_load(&compat->gpus, "gpus.tsv");
	table_load(&compat->cudnn, "cudnn.tsv");
	table_load(&compat->builds, "library-builds.tsv");
}

void compat_clear(struct compat *compat)
{
	table_clear(&compat->toolkits);
	table_clear(&compat->gpus);
	table_clear(&compat->cudnn);
	table_clear(&compat->builds);
}

static const char *minor_cell(const struct table *table, struct version key, const char *column)
{
	return table_cell(table, table_find(table, version_text(version_cut(key, 2)).text), column);
}

const char *compat_toolkit_cell(const struct compat *compat, struct version cuda, const char *column)
{
	return minor_cell(&compat->toolkits, cuda, column);
}

const char *compat_gpu_cell(const struct compat *compat, struct version cc, const char *column)
{
	return minor_cell(&compat->gpus, cc, column);
}

enum driver_fit compat_driver_fit(const struct driver *driver, struct version cuda)
{
	if (version_compare_shared(driver->cuda, cuda) >= 0)
		return DRIVER_FITS;
	return cuda.part[0] >= 11 && driver->cuda.part[0] == cuda.part[0] ? DRIVER_SAME_MAJOR
									  : DRIVER_TOO_OLD;
}

struct version compat_best_architecture(const struct compat *compat, struct version cc, struct version cuda)
{
	struct version best = {0};

	vec_each (row, &compat->gpus) {
		struct version candidate = version_of(row->items[0]);

		if (version_compare(candidate, cc) <= 0 &&
		    version_compare_shared(cuda, version_of(table_cell(&compat->gpus, row, "first"))) >= 0 &&
		    version_compare_shared(cuda, version_of(table_cell(&compat->gpus, row, "last"))) <= 0)
			best = candidate;
	}
	return best;
}

enum gpu_fit compat_gpu_fit(const struct compat *compat, struct version cc, struct version cuda)
{
	struct version best = compat_best_architecture(compat, cc, cuda);
	bool both_unknown =
		!*compat_gpu_cell(compat, cc, "cc") && !*compat_toolkit_cell(compat, cuda, "cuda");

	if (!best.count)
		return GPU_TOO_OLD;
	if (version_compare(best, cc) == 0 || both_unknown)
		return GPU_FITS;
	return best.part[0] == cc.part[0] ? GPU_SAME_MAJOR : GPU_ONLY_PTX;
}

bool compat_build_serves(struct version built, struct version cuda, struct version library)
{
	/* Before CUDA 11, and for cuDNN 8.0, each CUDA minor had a build of its own. */
	bool by_minor = cuda.part[0] < 11 || version_matches(library, version_of("8.0"));

	/* Manifests say "cuda10" for builds that work only with 10.2. */
	if (built.count == 1 && built.part[0] == 10)
		built = version_of("10.2");
	return version_compare_shared(version_cut(built, by_minor ? 2 : 1), cuda) == 0;
}

bool compat_cudnn_exists(const struct compat *compat, struct version cudnn, struct version cuda)
{
	scoped(strv) builds = {0};

	strv_split(&builds, minor_cell(&compat->cudnn, cudnn, "cuda"), ",");
	vec_each (build, &builds)
		if (version_matches(cuda, version_of(*build)))
			return true;
	return false;
}

static const char *build_cell(const struct table *builds, const char *library, struct version release,
			      const char *column)
{
	const struct strv *found = NULL;

	vec_each (row, builds)
		if (text_is(row->items[0], library) &&
		    version_compare(release, version_of(table_cell(builds, row, "from"))) >= 0)
			found = row;
	return table_cell(builds, found, column);
}

bool compat_library_may_serve(const char *library, struct version release, struct version cuda)
{
	scoped(table) builds = {0};

	table_load(&builds, "library-builds.tsv");
	return version_in_range(cuda, build_cell(&builds, library, release, "cuda"));
}

struct version compat_driver_branch(struct version cuda)
{
	scoped(table) toolkits = {0};

	table_load(&toolkits, "toolkits.tsv");
	return version_of(minor_cell(&toolkits, cuda, "driver_branch"));
}

char *compat_driver_problem(const struct compat *compat, const struct driver *driver, struct version cuda)
{
	/* The tables are indexed by minor version. A major version alone needs the driver of its first minor.
	 */
	if (cuda.count == 1)
		cuda.count = 2;

	const char *least = compat_toolkit_cell(compat, cuda, "driver_min");

	if (compat_driver_fit(driver, cuda) != DRIVER_TOO_OLD)
		return NULL;
	return xasprintf("the driver%s%s supports CUDA up to %s; CUDA %s needs %s%s%s",
			 *driver->release ? " " : "", driver->release, version_text(driver->cuda).text,
			 version_text(cuda).text, *least ? "driver " : "a newer one", least,
			 *least ? " or later" : "");
}

char *compat_toolkit_range(const struct compat *compat, struct version cc)
{
	const char *first = compat_gpu_cell(compat, cc, "first"), *last = compat_gpu_cell(compat, cc, "last");

	if (!*first)
		return xstrdup("a CUDA that cudaenv's tables do not know");
	return *last ? xasprintf("CUDA %s to %s", first, last) : xasprintf("CUDA %s or later", first);
}

char *compat_gpu_problem(const struct compat *compat, const struct gpu *gpu, struct version cuda)
{
	enum gpu_fit fit = compat_gpu_fit(compat, gpu->cc, cuda);
	auto_free char *range = compat_toolkit_range(compat, gpu->cc);

	if (fit >= GPU_SAME_MAJOR)
		return NULL;
	return xasprintf("the %s (compute capability %s) needs %s; CUDA %s %s", gpu->name,
			 version_text(gpu->cc).text, range, version_text(cuda).text,
			 fit == GPU_TOO_OLD ? "cannot compile for it" : "supports it only through PTX");
}

static char *find_old_gpu(const struct driver *driver, int library, struct version release, const char *least)
{
	for (size_t i = 0; i < driver->gpu_count; i++)
		if (version_compare_shared(driver->gpus[i].cc, version_of(least)) < 0)
			return xasprintf("%s %s needs compute capability %s, and the %s has %s",
					 library_table[library].title, version_text(release).text, least,
					 driver->gpus[i].name, version_text(driver->gpus[i].cc).text);
	return NULL;
}

char *compat_cudnn_problem(const struct compat *compat, const struct driver *driver, struct version cudnn,
			   struct version cuda)
{
	const struct table *table = &compat->cudnn;
	/*
	 * Minimum requirements only rise, so a cuDNN newer than the table needs at least what the last row
	 * needs.
	 */
	struct version newest = version_of(table->items[table->len - 1].items[0]);
	struct version known = version_compare_shared(cudnn, newest) > 0 ? newest : cudnn;
	const char *least_cc = minor_cell(table, known, "cc_min");
	const char *least_driver = cuda.part[0] == 13 ? minor_cell(table, known, "driver_min_cuda13") : "";
	const char *for_cuda10 = cuda.part[0] == 10 ? minor_cell(table, known, "cc_min_cuda10") : "";
	char *too_old = find_old_gpu(driver, LIBRARY_CUDNN, cudnn, *for_cuda10 ? for_cuda10 : least_cc);

	if (too_old)
		return too_old;
	if (version_compare_shared(version_of(driver->release), version_of(least_driver)) < 0)
		return xasprintf("cuDNN %s for CUDA 13 needs driver %s, and this is %s",
				 version_text(cudnn).text, least_driver, driver->release);
	return NULL;
}

char *compat_library_problem(const struct compat *compat, const struct driver *driver, int library,
			     struct version release, struct version cuda)
{
	if (library == LIBRARY_CUDNN)
		return compat_cudnn_problem(compat, driver, release, cuda);
	return find_old_gpu(driver, library, release,
			    build_cell(&compat->builds, library_table[library].name, release, "cc_min"));
}
