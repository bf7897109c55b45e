/* The files of a borrowed toolkit. */
#include "base/folder.h"
#include "base/path.h"
#include "host/compiler.h"
#include "net/digest.h"
#include "store/placement.h"
#include "unpack/naming.h"

struct borrowing {
	struct layout *layout;
	const struct plan *plan;
};

/* Two versions of a library are never overlaid: cuDNN, for one, opens its parts by bare name. */
static bool is_replaced(const struct plan *plan, const char *flat)
{
	library_each (i)
		if (components_find(&plan->components, library_table[i].component) &&
		    text_matches(flat, library_table[i].files))
			return true;
	return path_below(flat, "compat") && components_find(&plan->components, "cuda_compat");
}

static void borrow_file(void *context, const char *path, const struct stat *info)
{
	const struct borrowing *borrowing = context;
	auto_free char *own_target = xasprintf("targets/%s", borrowing->layout->platform->target);
	auto_free char *flat = naming_flatten(path);
	bool is_bridge = text_is(flat, "lib") || text_is(flat, "include") || text_is(flat, "pkgconfig");

	(void)info;
	if (is_bridge || is_replaced(borrowing->plan, flat) || !listed_path_is_valid(flat) ||
	    path_below(flat, RECEIPT_FOLDER) || path_below(flat, "host") ||
	    text_is(flat, COMPILER_REAL_NVCC) ||
	    (path_below(path, "targets") && (!path_below(path, own_target) || !strchr(flat, '/'))))
		return;

	char *source = path_join(borrowing->plan->base, path);

	layout_add(borrowing->layout, (struct laid){.entry = {.path = layout_path(borrowing->layout, flat),
							      .target = xstrdup(source)},
						    .source = source,
						    .borrowed = true});
}

/* On Windows, symbolic links need privileges, and an edit through a hard link would reach the original. */
static void copy_file(void *context, const char *path, const struct stat *info)
{
	const struct borrowing *borrowing = context;

	if (S_ISREG(info->st_mode) && listed_path_is_valid(path) && !path_below(path, RECEIPT_FOLDER) &&
	    !is_replaced(borrowing->plan, path))
		layout_add(borrowing->layout,
			   (struct laid){.entry = {.path = xstrdup(path), .size = info->st_size},
					 .source = path_join(borrowing->plan->base, path),
					 .borrowed = true});
}

static int copy_base(struct layout *layout, const struct plan *plan, struct error *err)
{
	if (folder_walk(plan->base, copy_file, &(struct borrowing){layout, plan}, err) < 0)
		return -1;
	vec_each (laid, layout)
		if (laid->borrowed && digest_file(laid->source, laid->entry.sha256, err) < 0)
			return -1;
	return 0;
}

int placement_add_base(struct layout *layout, const struct plan *plan, struct error *err)
{
	struct laid nvcc = {.entry.executable = true, .borrowed = true};
	auto_free char *original = path_join(
		plan->base, path_holds(plan->base, COMPILER_REAL_NVCC) ? COMPILER_REAL_NVCC : "bin/nvcc");
	struct stat info;

	if (!path_is_folder(plan->base))
		return error_set(err, "the toolkit at %s no longer exists", plan->base);
	if (!layout->platform->target)
		return copy_base(layout, plan, err);
	/*
	 * A copy, since tools that resolve a link to nvcc would take the original's folder for the toolkit.
	 */
	if (stat(original, &info) == 0) {
		if (digest_file(original, nvcc.entry.sha256, err) < 0)
			return -1;
		nvcc.entry.path = xstrdup("bin/nvcc");
		nvcc.entry.size = info.st_size;
		nvcc.source = take(original);
		layout_add(layout, nvcc);
	}
	return folder_walk(plan->base, borrow_file, &(struct borrowing){layout, plan}, err);
}
