/* What verify tries on Windows. */
#include "base/path.h"
#include "host/compiler_windows.h"
#include "verify/check_run.h"

/* Adds the names of the DLLs that match, and returns their folder; NULL if there is none. */
static char *add_dlls(const struct prefix *prefix, const char *pattern, struct strv *names)
{
	auto_free char *whole = xasprintf("bin{/x64,}/%s.dll", pattern);
	scoped(strv) paths = {0};

	path_glob(&paths, prefix->path, whole);
	vec_each (path, &paths)
		strv_add_unique(names, path_name(*path));
	return paths.len ? path_parent(paths.items[0]) : NULL;
}

char *check_run_find_library(const struct prefix *prefix, int library, struct strv *names)
{
	auto_free char *pattern = xasprintf(
		"%s{64_*,_[0-9]*,}", library < 0 ? "cublas" : library_table[library].shared + strlen("lib"));
	char *folder = add_dlls(prefix, pattern, names);

	if (folder && (library < 0 || library == LIBRARY_CUDNN))
		free(add_dlls(prefix, library < 0 ? "cublasLt64_*" : "cudnn_*64_*", names));
	return folder;
}

int check_compiler(struct check_run *check_run, struct error *err)
{
	const struct prefix *prefix = check_run->prefix;
	auto_free char *msvc = msvc_of_prefix(prefix);
	bool has_nvcc = path_holds(prefix->path, PREFIX_NVCC);
	scoped(strv) names = {0};

	if (has_nvcc && msvc)
		return check_kernel(check_run, err);

	auto_free char *folder = add_dlls(prefix, "nvrtc64_*[0-9]", &names);
	auto_free char *nvrtc = names.len ? path_join(folder, names.items[0]) : NULL;
	auto_free char *remedy = NULL;
	const char *why = has_nvcc ? msvc_absence(prefix, &remedy) : "this prefix has no nvcc";

	check_run_record(check_run, "compile", "skipped", "%s%s%s", why, remedy ? "; " : "", remedy ?: "");
	return check_nvrtc(check_run, nvrtc, err);
}
