#include "ops/adopt.h"
#include "base/path.h"
#include "host/toolkit.h"
#include "select/program.h"
#include "shell/shell.h"
#include "store/assemble.h"

static bool is_taken(const char *root, const char *name)
{
	auto_free char *folder = roots_prefix_folder(root, name);

	return path_exists(folder);
}

/* Only a toolkit with a compiler is named by its bare version, because a pin prefers an exact name. */
static char *free_name(const char *root, const struct receipt *receipt)
{
	struct spec spec = plan_spec(&receipt->plan);
	auto_free char *stem =
		xasprintf("%s%s", spec.text, path_holds(receipt->adopted, PREFIX_NVCC) ? "" : "-libraries");
	char *name = xstrdup(stem);

	for (int attempt = 1; is_taken(root, name); attempt++)
		text_replace(&name, attempt == 1 ? xasprintf("%s-adopted", stem)
						 : xasprintf("%s-adopted%d", stem, attempt));
	return name;
}

/* Putting a conda environment on the search paths would also expose its python3 and libssl. So the prefix
 * gets its own bin and lib64, with only CUDA's files. Programs are wrapped in scripts, because nvcc does not
 * work through a link. */
static void expose_cuda_alone(struct layout *layout, const char *environment)
{
	scoped(strv) programs = {0};
	scoped(strv) libraries = {0};

	path_glob(&programs, environment, "bin/*");
	vec_each (program, &programs) {
		auto_free char *path = path_join("bin", path_name(*program));
		auto_free char *quoted = shell_word(*program);
		auto_free char *script = xasprintf("#!/bin/sh\nexec %s \"$@\"\n", quoted);

		if (program_is_cuda(path_name(*program)) && path_is_program(*program))
			layout_put_text(layout, path, script, true);
	}
	path_glob(&libraries, environment,
		  "{lib,lib64}/"
		  "lib{cublas,cudart,cudnn,cudss,cufft,cufile,cupti,curand,cusolver,cusparse,cutensor,"
		  "nccl,npp,nv}*.so*");
	vec_each (library, &libraries)
		layout_add(layout, (struct laid){.entry = {.path = path_join("lib64", path_name(*library)),
							   .target = xstrdup(*library)}});
}

/* The toolkit that the user may have meant, if they named an HPC SDK or its compilers' folder. */
static char *find_toolkit_nearby(const char *path)
{
	scoped(strv) found = {0};

	path_glob(&found, path, "{..,.,*,*/*}/cuda/[0-9]*/bin/nvcc");
	if (!found.len)
		return NULL;

	auto_free char *toolkit = path_join(found.items[found.len - 1], "../..");

	return path_normalize(toolkit);
}

static int describe(const char *path, struct receipt *receipt, struct error *err)
{
	receipt->adopted = realpath(path, NULL);
	if (!receipt->adopted)
		return error_from_errno(err, "cannot adopt '%s'", path);
	receipt->plan.cuda = toolkit_version(receipt->adopted);
	if (!receipt->plan.cuda.count) {
		error_set(err,
			  "'%s' is not a CUDA toolkit: it has no version file, include/cuda.h or libcudart",
			  path);

		auto_free char *nearby = find_toolkit_nearby(receipt->adopted);

		return error_hint(err, "name the folder that holds bin and include, such as %s",
				  nearby ?: "/usr/local/cuda-12.4");
	}
	if (path_holds(receipt->adopted, "bin/sh")) {
		error_set(err, "'%s' holds the whole system, not a toolkit alone", path);
		return error_hint(
			err,
			"to use a toolkit that is installed directly in /usr, select the version 'system'");
	}
	library_each (i)
		if (!library_table[i].is_bundle)
			receipt->plan.libraries[i] = toolkit_library_version(receipt->adopted, i);
	receipt->plan.platform = xstrdup(platform_of_machine(receipt->plan.cuda.part[0])->name);
	receipt->plan.source = xstrdup("adopted");
	receipt_stamp(receipt);
	return roots_check_path(receipt->adopted, err);
}

int adopt_toolkit(const struct workspace *workspace, const struct roots *roots, const char *path,
		  const char *name, struct prefix *prefix, bool *added, struct error *err)
{
	scoped(receipt) receipt = {0};
	scoped(prefixes) known = {0};
	scoped(layout) layout = {0};

	*added = false;
	if (describe(path, &receipt, err) < 0 ||
	    prefixes_list_all(roots, &known, workspace->reporter, err) < 0)
		return -1;
	vec_each (other, &known)
		if (path_same(other->path, receipt.adopted)) {
			*prefix = take(*other);
			return 0;
		}
	if (name && is_taken(workspace->root, name))
		return error_set(err, "the name %s is taken", name);

	auto_free char *chosen = name ? xstrdup(name) : free_name(workspace->root, &receipt);
	auto_free char *folder = roots_prefix_folder(workspace->root, chosen);

	if (path_holds(receipt.adopted, "conda-meta") || path_holds(receipt.adopted, "bin/python3"))
		expose_cuda_alone(&layout, receipt.adopted);
	*added = true;
	return layout_finish(&layout, &receipt.files, err) < 0 ||
			       assemble_new(folder, &layout, &receipt, err) < 0
		       ? -1
		       : prefix_open(workspace->root, chosen, prefix, err);
}
