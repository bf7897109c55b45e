/* Overrides the variables that the user's environment points at another toolkit or an unsuitable compiler. */
#include "base/environ.h"
#include "base/path.h"
#include "shell/host_compiler_env.h"
#include "shell/view.h"

/* Other names for CUDA_HOME and its parts, which site modules and build systems use. */
static const char *const aliases[][2] = {
	{"CUDA_ROOT", ""},
	{"CUDA_DIR", ""},
	{"CUDADIR", ""},
	{"CUDAPATH", ""},
	{"CUDAROOT", ""},
	{"CUDA_ROOT_DIR", ""},
	{"CUDA_INSTALL_PATH", ""},
	{"CUDA_TOOLKIT_PATH", ""},
	{"CUDA_TOOLKIT_ROOT", ""},
	{"CUDA_TOOLKIT_ROOT_DIR", ""},
	{"CUDATOOLKIT_HOME", ""},
	{"CUDATOOLKIT_ROOT", ""},
	{"CUDA_BIN_PATH", "/bin"},
	{"CUDA_INC_PATH", "/include"},
	{"CUDA_LIB_PATH", "/lib64"},
};

void activation_add_aliases(struct activation *overrides, const char *home)
{
	for (size_t i = 0; i < COUNT(aliases); i++)
		activation_add(overrides, aliases[i][0], xasprintf("%s%s", home, aliases[i][1]), false);
}

/* What follows the toolkit's folder in a path, such as "/bin/nvcc"; NULL if the path is in no toolkit. */
static const char *below_toolkit(const char *path)
{
	auto_free char *folder = xstrdup(path);

	for (char *slash; (slash = strrchr(folder, '/')); *slash = '\0')
		if (path_holds(folder, PREFIX_NVCC)) {
			/* /usr and conda environments hold much more than a toolkit. */
			bool is_shared = path_holds(folder, "sbin") || path_holds(folder, "conda-meta");

			return is_shared ? NULL : path + strlen(folder);
		}
	return NULL;
}

/* The value that the variable should have with the toolkit at `home`; NULL to leave it. */
static char *replacement(const char *name, const char *value, const char *home)
{
	for (size_t i = 0; i < COUNT(aliases); i++)
		if (text_is(name, aliases[i][0]))
			return xasprintf("%s%s", home, aliases[i][1]);

	const char *rest = strchr(value, ':') ? NULL : below_toolkit(value);
	auto_free char *own = rest ? xasprintf("%s%s", home, rest) : NULL;

	if (!own && text_matches(name, "NVCC *_NVCC *_NVCC_EXECUTABLE"))
		own = path_join(home, PREFIX_NVCC);
	return own && path_exists(own) ? take(own) : NULL;
}

static bool is_about_cuda(const char *entry)
{
	if (*entry != 'C' && *entry != 'N' && *entry != 'P')
		return false;
	return (text_after(entry, "CUD") && !text_after(entry, "CUDAENV_") &&
		!text_after(entry, "CUDAHOSTCXX=")) ||
	       text_after(entry, "NCCL_") || text_after(entry, "NVCC=") || text_after(entry, "PYTORCH_NVCC=");
}

static void override_paths(struct activation *overrides, const struct activation *activation,
			   const struct strv *env)
{
	vec_each (entry, env) {
		const char *sign = is_about_cuda(*entry) ? strchr(*entry, '=') : NULL;

		if (!sign || sign[1] != '/')
			continue;

		auto_free char *name = xstrndup(*entry, (size_t)(sign - *entry));
		char *value = activation_value(activation, name)
				      ? NULL
				      : replacement(name, sign + 1, activation->prefix->path);

		if (value)
			activation_add(overrides, name, value, false);
	}
}

/* CPATH outranks the variables that we set, and CMake's -isystem. Its other headers stay reachable. */
static void override_cpath(struct activation *overrides, const char *view, const struct strv *env)
{
	scoped(strv) folders = {0};

	strv_split(&folders, environ_get(env, "CPATH"), OS_LIST);
	vec_each (folder, &folders)
		if (path_holds(*folder, "cuda.h") || path_holds(*folder, "cuda_runtime_api.h") ||
		    path_holds(*folder, "thrust")) {
			/* gcc would ignore the view's include/ here, since it is a system folder already. */
			activation_add(overrides, "CPATH", path_join(view, "cpath"), true);
			return;
		}
}

void activation_add_overrides(struct activation *overrides, const struct activation *activation,
			      const struct strv *env)
{
	const char *view = activation_value(activation, VIEW_VARIABLE);

	override_paths(overrides, activation, env);
	if (view)
		override_cpath(overrides, view, env);
	host_compiler_env_add(overrides, activation->prefix, env);
}
