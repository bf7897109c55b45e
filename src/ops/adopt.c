#include "ops/adopt.h"
#include "base/path.h"
#include "host/toolkit.h"
#include "store/assemble.h"

static bool is_taken(const char *root, const char *name)
{
	auto_free char *folder = roots_prefix_folder(root, name);

	return path_exists(folder);
}

static char *free_name(const char *root, const struct plan *plan)
{
	struct spec spec = spec_of(plan->cuda, plan->cudnn);
	char *name = xstrdup(spec.text);

	for (int attempt = 1; is_taken(root, name); attempt++)
		text_replace(&name, attempt == 1 ? xasprintf("%s-adopted", spec.text)
						 : xasprintf("%s-adopted%d", spec.text, attempt));
	return name;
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
		return error_hint(err,
				  "name the folder that holds bin and include, such as /usr/local/cuda-12.4");
	}
	if (path_holds(receipt->adopted, "bin/sh")) {
		error_set(err, "'%s' holds the whole system, not a toolkit alone", path);
		return error_hint(err,
				  "a toolkit that is spread over /usr is what the version 'system' means");
	}
	receipt->plan.cudnn = toolkit_cudnn_version(receipt->adopted);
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

	auto_free char *chosen = name ? xstrdup(name) : free_name(workspace->root, &receipt.plan);
	auto_free char *folder = roots_prefix_folder(workspace->root, chosen);

	*added = true;
	return assemble_new(folder, &(struct layout){0}, &receipt, err) < 0
		       ? -1
		       : prefix_open(workspace->root, chosen, prefix, err);
}
