#include "select/program.h"
#include "base/environ.h"
#include "base/path.h"

int program_resolve(const struct prefix *prefix, const struct strv *env, const char *name, char **path,
		    struct error *err)
{
	scoped(strv) found = {0};

	if (prefix->name) {
		auto_free char *bin = path_join(prefix->path, "bin");

		*path = path_of_program(bin, name);
		if (!path_has_folder(name) && path_is_program(*path))
			return 0;
		error_of(err, ERROR_NO_COMMAND, "%s has no program '%s'", prefix->name, name);
		return error_hint(err, "'cudaenv install %s --profile full' adds every tool", prefix->name);
	}
	path_find_all(&found, name, environ_get(env, "PATH"));
	vec_each (candidate, &found)
		if (!program_is_shim(*candidate)) {
			*path = path_absolute(*candidate);
			return 0;
		}
	error_of(err, ERROR_NO_COMMAND, "the version is 'system', and PATH has no '%s'", name);
	return error_hint(err, "select a toolkit with 'cudaenv global VERSION' or 'cudaenv local VERSION'");
}

char *program_installed_shim(void)
{
	auto_free char *self = path_of_self();
	auto_free char *folder = path_parent(self);

	return path_of_program(folder, "cudaenv-shim");
}

bool program_is_cuda(const char *name)
{
	auto_free char *stem = xstrndup(name, strlen(name) - (text_ends(name, OS_EXE) ? strlen(OS_EXE) : 0));

	return text_matches(
		stem, "nvcc ptxas nvlink fatbinary bin2c cudafe++ cicc tileiras __nvcc_device_query "
		      "cuobjdump nvdisasm nvprune cu++filt ctadvisor cuda-* compute-sanitizer "
		      "computeprof nvprof nvvp ncu ncu-ui nsys nsys-* nsight* nv-nsight* trtexec nvshmem*");
}

const char *program_exposed_folder(const struct prefix *prefix)
{
	bool forwards = prefix->receipt.adopted &&
			(path_holds(prefix->folder, "bin") || path_holds(prefix->folder, "lib64"));

	return forwards ? prefix->folder : prefix->path;
}

char *program_find_other_nvcc(const char *search, const char *end)
{
	scoped(strv) folders = {0};

	strv_split(&folders, search, OS_LIST);
	vec_each (folder, &folders) {
		auto_free char *nvcc = path_of_program(*folder, "nvcc");

		if (text_is(*folder, end))
			break;
		if (path_is_program(nvcc) && !program_only_hands_on(nvcc))
			return take(nvcc);
	}
	return NULL;
}
