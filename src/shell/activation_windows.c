/* What selecting a prefix sets on Windows. */
#include "shell/activation_windows.h"
#include "base/environ.h"
#include "base/path.h"
#include "shell/activation.h"
#include "shell/refusal.h"

void activation_path_folders(const char *toolkit, struct strv *folders)
{
	auto_free char *bin = path_join(toolkit, "bin");
	auto_free char *dlls = path_join(bin, "x64");

	strv_add_owned(folders, os_spelling(bin));
	if (path_is_folder(dlls))
		strv_add_owned(folders, os_spelling(dlls));
}

/*
 * nvcc looks for no Visual Studio, and for cl.exe on PATH before it reads nvcc.profile. A cl.exe that the
 * user has chosen, as in a developer prompt, stays, unless they have named another for this prefix.
 */
static void add_compiler(struct activation *activation, const struct receipt *receipt)
{
	scoped(strv) env = {0};
	scoped(strv) own = {0};

	activation_undone_environment(&env);
	path_find_all(&own, "cl", environ_get(&env, "PATH"));
	if ((own.len && !receipt->host_compiler_named) || environ_get(&env, "NVCC_CCBIN"))
		return;
	if (plan_reads_ccbin(&receipt->plan))
		activation_add(activation, "NVCC_CCBIN", xstrdup(receipt->host_compiler), false);
	else
		activation_add(activation, "PATH", path_parent(receipt->host_compiler), true);
}

void activation_init_full(struct activation *activation, const struct prefix *prefix)
{
	const struct plan *plan = &prefix->receipt.plan;
	/* Visual Studio's CUDA projects use this variable. */
	auto_free char *versioned = xasprintf("CUDA_PATH_V%d_%d", plan->cuda.part[0], plan->cuda.part[1]);
	const char *const homes[] = {"CUDA_PATH", versioned, "CUDA_HOME", "CUDAToolkit_ROOT"};
	scoped(strv) folders = {0};

	if (prefix->receipt.host_compiler)
		add_compiler(activation, &prefix->receipt);
	activation_path_folders(prefix->path, &folders);
	for (size_t i = folders.len; i--;)
		activation_add(activation, "PATH", xstrdup(folders.items[i]), true);
	for (size_t i = 0; i < COUNT(homes); i++)
		activation_add(activation, homes[i], xstrdup(prefix->path), false);
	if (path_holds(prefix->path, PREFIX_NVCC))
		activation_add(activation, "CUDACXX", path_join(prefix->path, PREFIX_NVCC), false);
	activation_add_libraries(activation, plan, prefix->path);
}

void activation_add_overrides(struct activation *overrides, const struct activation *activation,
			      const struct strv *env)
{
	(void)overrides;
	(void)activation;
	(void)env;
}

void activation_add_aliases(struct activation *overrides, const char *home)
{
	(void)overrides;
	(void)home;
}

int activation_init(struct activation *activation, const struct prefix *prefix, struct error *err)
{
	(void)err;
	if (prefix->name)
		activation_init_full(activation, prefix);
	if (prefix->name && !path_holds(prefix->path, PREFIX_NVCC))
		refusal_add_if_needed(activation);
	return 0;
}
