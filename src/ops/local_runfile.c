#include "base/path.h"
#include "host/toolkit.h"
#include "ops/local_archive.h"
#include "ops/local_files.h"
#include "source/files.h"
#include "source/legacy.h"

static int identify_runfile(const struct workspace *workspace, struct plan *plan, const char *path,
			    struct error *err)
{
	auto_free char *listed = legacy_cell("cuda", plan->components.items[0].sha256, "version");
	struct version version = version_of(listed);
	size_t files = 0;

	vec_each (component, &plan->components) {
		scoped(store_entry) entry = {0};

		if (local_archive_open(workspace, plan, component, &entry, err) < 0 ||
		    local_archive_check_processor(&entry, path, plan, err) < 0)
			return -1;
		files += entry.listing.len;
		local_archive_refine(&version, toolkit_version(entry.files));
	}
	local_archive_refine(&version, local_archive_cuda_in_name(path_name(path)));
	if (!files)
		return error_set(err, "'%s' is a runfile, but holds no CUDA toolkit", path);
	plan->cuda = version;
	return 0;
}

int local_runfile(const struct workspace *workspace, struct sources *sources, const struct order *order,
		  const struct request *request, struct plan *plan, struct error *err)
{
	const char *path = order->runfile;
	const struct spec *spec = &order->request.spec;
	scoped(components) file = {0};
	scoped(components) wanted = {0};

	if (files_add_runfile(path, &file, err) < 0)
		return -1;
	/* The release is not known yet, so assume the oldest, which has the most components. */
	contents_expand(&sources->catalog, request, version_of("11.0"), &wanted);
	vec_each (wish, &wanted)
		if (catalog_in_toolkit(&sources->catalog, wish->name) &&
		    *catalog_cell(&sources->catalog, wish->name, "profile"))
			components_add_part(&plan->components, &file.items[0], wish);
	plan->platform = xstrdup((order->platform ?: platform_of_machine(0))->name);
	plan->source = xstrdup("file");
	plan->cuda = local_archive_cuda_in_name(path_name(path));
	if (workspace && (fetch_plan(workspace, sources, plan, err) < 0 ||
			  identify_runfile(workspace, plan, path, err) < 0))
		return -1;
	if (version_compare_shared(plan->cuda, spec->cuda) != 0)
		return error_set(err, "'%s' holds CUDA %s, not %s", path, version_text(plan->cuda).text,
				 version_text(spec->cuda).text);
	local_archive_refine(&plan->cuda, spec->cuda);
	if (plan->cuda.count < 2) {
		error_set(err, "cannot tell which CUDA '%s' holds", path);
		return error_hint(err, "name it: cudaenv install X.Y.Z --from FILE");
	}
	vec_each (component, &plan->components)
		text_replace(&component->version, xstrdup(version_text(plan->cuda).text));
	return 0;
}
