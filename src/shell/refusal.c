#include "shell/refusal.h"
#include "base/environ.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "select/program.h"
#include "shell/guard.h"
#include "shell/view.h"

#include <unistd.h>

static int link_to_shim(const char *nvcc, struct error *err)
{
	auto_free char *shim = program_installed_shim();

	if (program_leads_to(nvcc, shim) || !path_is_program(shim))
		return 0;

	auto_free char *existing = path_existing_ancestor(nvcc);
	struct stat info;

	/* sudo may keep HOME, and must leave no files of the superuser's there. */
	if (lstat(existing, &info) < 0 || info.st_uid != geteuid())
		return 0;
	return roots_check_path(nvcc, err) < 0 || folder_make_parent(nvcc, err) < 0
		       ? -1
		       : program_link(nvcc, shim, err);
}

/* Returns the folder, or NULL. */
static char *add_nvcc(struct activation *activation)
{
	/* Not in the data directory, which may be read-only or may not exist yet. */
	auto_free char *cache = roots_cache();
	auto_free char *folder = cache ? path_join(cache, "no-toolkit") : NULL;
	auto_free char *nvcc = folder ? path_join(folder, PREFIX_NVCC) : NULL;
	struct error ignored;

	if (!nvcc || link_to_shim(nvcc, &ignored) < 0 || !path_is_program(nvcc))
		return NULL;
	activation_add(activation, "PATH", path_parent(nvcc), true);
	activation_add(activation, "CUDACXX", take(nvcc), false);
	return take(folder);
}

void refusal_add_if_needed(struct activation *activation)
{
	auto_free char *other = NULL;
	scoped(strv) env = {0};

	activation_undone_environment(&env);
	other = program_find_other_nvcc(environ_get(&env, "PATH"), NULL);
	if (other)
		free(add_nvcc(activation));
}

bool refusal_add_for_all(struct activation *activation, const struct selection *selection)
{
	static const char *const homes[] = {"CUDA_HOME", "CUDA_PATH", "CUDAToolkit_ROOT"};
	auto_free char *folder = add_nvcc(activation);
	scoped(strv) env = {0};
	struct error ignored;

	text_replace(&activation->guarded, guard_scope(selection));
	if (folder && activation->guarded && !OS_IS_WINDOWS && view_prepare_empty(folder, &ignored) == 0)
		activation_add_view(activation, folder);
	activation_undone_environment(&env);
	for (size_t i = 0; folder && i < COUNT(homes); i++)
		if (environ_get(&env, homes[i]))
			activation_add(activation, homes[i], xstrdup(folder), false);
	return folder;
}
