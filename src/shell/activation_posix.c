/* What selecting a prefix sets on Linux. */
#include "base/environ.h"
#include "base/path.h"
#include "select/forward_compat.h"
#include "select/program.h"
#include "select/wheel_conflicts.h"
#include "shell/activation.h"
#include "shell/guard.h"
#include "shell/refusal.h"
#include "shell/view.h"

/* The HPC SDK keeps the toolkit in cuda/X.Y, and cuBLAS and the like in math_libs/X.Y. */
static void add_math_libs(struct activation *activation, const char *toolkit, bool with_libraries)
{
	auto_free char *beside = xasprintf("%s/../../math_libs/%s", toolkit, path_name(toolkit));
	auto_free char *math = path_normalize(beside);

	if (!path_is_folder(math))
		return;
	activation_add(activation, "CPATH", path_join(math, "include"), true);
	activation_add(activation, "LIBRARY_PATH", path_join(math, "lib64"), true);
	if (with_libraries)
		activation_add(activation, "LD_LIBRARY_PATH", path_join(math, "lib64"), true);
}

/* For compilers, linkers and CMake. `libraries` is the toolkit's folder of them. */
static void add_build_paths(struct activation *activation, const struct prefix *prefix, const char *exposed,
			    const char *libraries)
{
	auto_free char *view = view_prepare(prefix);

	/* The linker writes this into programs, so that they start with no LD_LIBRARY_PATH. */
	activation_add(activation, "LD_RUN_PATH", xstrdup(libraries), true);
	activation_add(activation, "CMAKE_PREFIX_PATH", xstrdup(exposed), true);
	if (view) {
		/* For find_library(cuda). */
		activation_add(activation, "CMAKE_LIBRARY_PATH", path_join(view, "lib"), true);
		activation_add_view(activation, view);
	}
	/* On Debian, CMake does not search the lib64 of a prefix, and NVIDIA's installer makes no lib. */
	if (prefix->receipt.adopted)
		activation_add(activation, "CMAKE_LIBRARY_PATH", xstrdup(libraries), true);
}

/* Returns whether the prefix has an nvcc. */
static bool fill(struct activation *activation, const struct prefix *prefix, bool with_libraries)
{
	const struct receipt *receipt = &prefix->receipt;
	const char *path = prefix->path, *foreign = receipt->adopted ?: receipt->plan.base;
	const char *exposed = program_exposed_folder(prefix);
	bool pc_in_lib = receipt->adopted && path_holds(path, "lib64/pkgconfig");
	bool has_nvcc = path_holds(path, PREFIX_NVCC);
	auto_free char *libraries =
		receipt->adopted ? prefix_library_folder(exposed) : path_join(path, "lib64");

	activation->prefix = prefix;
	if (foreign)
		add_math_libs(activation, foreign, with_libraries);
	activation_add(activation, "PATH", path_join(exposed, "bin"), true);
	/* numba loads libnvvm by its bare name. Each extra folder slows the start of every program. */
	if (with_libraries && !path_holds(libraries, "libnvvm.so.4") && path_holds(path, "nvvm/lib64"))
		activation_add(activation, "LD_LIBRARY_PATH", path_join(path, "nvvm/lib64"), true);
	if (with_libraries)
		activation_add(activation, "LD_LIBRARY_PATH", xstrdup(libraries), true);
	add_build_paths(activation, prefix, exposed, libraries);
	activation_add(activation, "PKG_CONFIG_PATH",
		       path_join(path, pc_in_lib ? "lib64/pkgconfig" : "pkgconfig"), true);
	activation_add(activation, "CUDA_HOME", xstrdup(path), false);
	activation_add(activation, "CUDA_PATH", xstrdup(path), false);
	activation_add(activation, "CUDAToolkit_ROOT", xstrdup(path), false);
	if (has_nvcc)
		activation_add(activation, "CUDACXX", path_join(path, PREFIX_NVCC), false);
	activation_add_libraries(activation, &receipt->plan, path);
	return has_nvcc;
}

void activation_init_full(struct activation *activation, const struct prefix *prefix)
{
	text_replace(&activation->guarded, xstrdup(GUARD_ANYWHERE));
	fill(activation, prefix, true);
}

static int note_library_path(struct activation *activation, const struct prefix *prefix,
			     struct wheel_conflicts *wheel_conflicts, struct error *err)
{
	const char *mode = setting("CUDAENV_LIBRARY_PATH") ?: "auto";

	if (strcasecmp(mode, "never") == 0) {
		activation->library_note = xstrdup("CUDAENV_LIBRARY_PATH is 'never'");
	} else if (strcasecmp(mode, "auto") == 0) {
		if (!activation->for_nvcc)
			wheel_conflicts_find(prefix, wheel_conflicts);
		activation->library_note =
			xstrdup(activation->for_nvcc ? "nvcc.profile adds it" : wheel_conflicts->obstacle);
	} else if (strcasecmp(mode, "always") != 0) {
		return error_set(err, "CUDAENV_LIBRARY_PATH is '%s', not 'auto', 'always' or 'never'", mode);
	}
	return 0;
}

int activation_init(struct activation *activation, const struct prefix *prefix, struct error *err)
{
	auto_free char *compat = NULL;
	scoped(wheel_conflicts) wheel_conflicts = {0};

	if (!prefix->name)
		return 0;

	const char *guard = setting("CUDAENV_GUARD");

	if (guard && strcasecmp(guard, "auto") != 0 && !guard_is_off())
		return error_set(err, "CUDAENV_GUARD is '%s', not 'auto' or 'never'", guard);
	if (note_library_path(activation, prefix, &wheel_conflicts, err) < 0 ||
	    forward_compat_folder(prefix, &compat, err) < 0)
		return -1;
	if (!fill(activation, prefix, !activation->library_note))
		refusal_add_if_needed(activation);
	vec_each (folder, &wheel_conflicts.folders)
		activation_add(activation, "LD_LIBRARY_PATH", xstrdup(*folder), true);
	if (compat)
		activation_add(activation, "LD_LIBRARY_PATH", take(compat), true);
	return 0;
}
