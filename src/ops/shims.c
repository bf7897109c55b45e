#include "ops/shims.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/lock.h"
#include "base/path.h"
#include "select/program.h"
#include "select/shim_origin.h"
#include "store/access.h"
#include "store/lost_found.h"

#include <sys/file.h>

/* Every version of cudaenv-shim contains the name of its copy. Anything else is the user's. */
static int save_foreign_copy(const char *root, const char *folder, const struct strbuf *present,
			     struct reporter *reporter, struct error *err)
{
	scoped(strv) paths = {0};

	if (!present->len || memmem(present->data, present->len, SHIM_COPY, sizeof(SHIM_COPY)))
		return 0;
	strv_add(&paths, SHIM_COPY);
	return lost_found_save(&(struct lost_found){root, reporter}, "shims", folder, &paths, err);
}

static int install_copy(const char *root, const char *folder, struct reporter *reporter, struct error *err)
{
	auto_free char *original = program_installed_shim();
	auto_free char *copy = path_join(folder, SHIM_COPY);
	scoped(strbuf) wanted = {0};
	scoped(strbuf) present = {0};

	if (file_read(original, 64 * MIB, &wanted, err) < 0)
		return error_hint(err, "cudaenv-shim must be installed beside cudaenv");

	bool is_same = file_read(copy, 64 * MIB, &present, err) == 0 && present.len == wanted.len &&
		       memcmp(present.data, wanted.data, wanted.len) == 0;

	if (is_same && !shim_copy_is_outdated(folder, original))
		return 0;
	if (folder_make(folder, err) < 0 || save_foreign_copy(root, folder, &present, reporter, err) < 0 ||
	    file_replace(copy, wanted.data, wanted.len, 0777, err) < 0)
		return -1;
	return shim_origin_record(folder, original, err);
}

/* An adopted toolkit may share its bin folder with other programs, as in a conda environment. */
static bool gets_shim(const struct prefix *prefix, const char *name)
{
	bool is_foreign = prefix->receipt.adopted || prefix->receipt.plan.base;

	return is_foreign ? program_is_cuda(name) : !text_matches(name, "*.profile *.real");
}

static void list_programs(const struct prefixes *prefixes, struct strv *names)
{
	vec_each (prefix, prefixes) {
		scoped(strv) paths = {0};

		path_glob(&paths, prefix->path, "bin/*");
		vec_each (path, &paths)
			if (gets_shim(prefix, path_name(*path)) && path_is_program(*path))
				strv_add_unique(names, path_name(*path));
	}
}

int shims_refresh(const struct roots *roots, struct reporter *reporter, struct error *err)
{
	auto_free char *folder = path_join(roots->own, "shims");
	scoped(prefixes) prefixes = {0};
	scoped(strv) wanted = {0};
	scoped(strv) present = {0};

	if (prefixes_list_all(roots, &prefixes, reporter, err) < 0 || folder_list(folder, &present, err) < 0)
		return -1;
	/* Without this shim, a pin that is not installed would get the system's nvcc. */
	strv_add(&wanted, "nvcc" OS_EXE);
	list_programs(&prefixes, &wanted);
	vec_each (name, &present) {
		auto_free char *path = path_join(folder, *name);

		if (!strv_has(&wanted, *name) && program_is_own_link(path) && file_remove(path, err) < 0)
			return -1;
	}
	if (install_copy(roots->own, folder, reporter, err) < 0)
		return -1;
	vec_each (name, &wanted) {
		auto_free char *path = path_join(folder, *name);
		bool is_due = !strv_has(&present, *name) ||
			      (program_is_own_link(path) && !program_leads_to(path, SHIM_COPY));

		if (is_due && program_link(path, SHIM_COPY, err) < 0)
			return -1;
	}
	return 0;
}

void shims_follow_upgrade(struct reporter *reporter)
{
	auto_free char *installed = program_installed_shim();
	scoped(roots) roots = {0};
	struct error err;

	if (roots_init(&roots, NULL, &err) < 0)
		return;

	auto_free char *folder = path_join(roots.own, "shims");
	auto_free char *lock = path_join(roots.own, "lock");

	if (!shim_copy_is_outdated(folder, installed) || !path_is_program(installed))
		return;

	/* A command that holds the lock refreshes the shims itself. */
	auto_fd int held = lock_try(lock, LOCK_EX | LOCK_NB);

	if (held < 0)
		return;

	mode_t mask = access_enter(roots.own);

	if (shims_refresh(&roots, reporter, &err) < 0)
		report(reporter, "warning: cannot update the shims: %s", err.message);
	umask(mask);
}
