/* doctor's findings about which toolkit a build would get: PATH, the variables, build folders. */
#include "base/path.h"
#include "base/process.h"
#include "doctor/build_folders.h"
#include "doctor/doctor.h"
#include "host/nvcc_origin.h"
#include "select/program.h"
#include "shell/shell.h"

static bool runs_toolkit(const struct examination *examination, const char *nvcc)
{
	const struct prefix *prefix = &examination->selection.prefix;
	auto_free char *own = prefix->name ? path_join(program_exposed_folder(prefix), PREFIX_NVCC) : NULL;
	scoped(nvcc_origin) origin = {0};

	if (program_is_shim(nvcc) || (own && path_same(nvcc, own)))
		return true;
	if (!path_is_program(nvcc))
		return false;
	nvcc_origin_init(&origin, nvcc);
	return origin.toolkit && path_same(origin.toolkit, examination->toolkit);
}

/* Debian's toolkit really is /usr. For conda's, both the environment and its targets/ folder are valid. */
static bool is_toolkit(const struct examination *examination, const char *folder)
{
	auto_free char *nvcc = path_join(folder, PREFIX_NVCC);

	return path_same(folder, examination->toolkit) ||
	       (path_holds(folder, "include/cuda_runtime.h") && runs_toolkit(examination, nvcc));
}

static char *select_again(const struct examination *examination)
{
	if (examination->selection.prefix.name)
		return xstrdup(shell_idioms.apply);
	return shell_setting(ARGV("CUDA_HOME", "CUDA_PATH", "CUDAToolkit_ROOT"), examination->toolkit);
}

static void check_nvcc_order(struct examination *examination)
{
	const char *name = examination->selection.prefix.name;
	const char *first = examination->nvccs.len ? examination->nvccs.items[0] : NULL;
	auto_free char *bin = path_join(examination->toolkit, "bin");
	auto_free char *own = path_of_program(bin, "nvcc");
	auto_free char *quoted = shell_word(bin);

	if (!path_is_program(own))
		return;
	if (name && !first)
		findings_add(&examination->findings, "not-on-path", SEVERITY_WARNING,
			     xasprintf("%s is selected, but its nvcc is not on this shell's PATH", name),
			     xstrdup(shell_idioms.init));
	else if (name && !runs_toolkit(examination, first))
		findings_add(&examination->findings, "other-nvcc-first", SEVERITY_ERROR,
			     xasprintf("%s is selected, but PATH finds %s first", name, first),
			     select_again(examination));
	else if (first && !program_is_shim(first) && nvcc_is_stray_link(first))
		findings_add(&examination->findings, "nvcc-link", SEVERITY_ERROR,
			     xasprintf("%s is a link, so nvcc looks for its toolkit in the wrong folder and "
				       "cannot compile",
				       first),
			     name ? select_again(examination)
				  : xasprintf("export PATH=%s:\"$PATH\"", quoted));
}

static void check_variables(struct examination *examination)
{
	static const char *const variables[] = {"CUDA_HOME", "CUDA_PATH", "CUDAToolkit_ROOT", "CUDA_ROOT"};
	const char *cmake = setting("CUDACXX");

	for (size_t i = 0; i < COUNT(variables); i++)
		if (setting(variables[i]) && !is_toolkit(examination, setting(variables[i])))
			findings_add(&examination->findings, "cuda-home-differs", SEVERITY_WARNING,
				     xasprintf("%s is %s, but the toolkit in use is %s", variables[i],
					       setting(variables[i]), examination->toolkit),
				     text_is(variables[i], "CUDA_ROOT")
					     ? shell_setting(ARGV("CUDA_ROOT"), NULL)
					     : select_again(examination));
	if (cmake && path_is_absolute(cmake) && text_is(path_name(cmake), "nvcc" OS_EXE) &&
	    !runs_toolkit(examination, cmake))
		findings_add(&examination->findings, "cuda-home-differs", SEVERITY_WARNING,
			     xasprintf("CUDACXX gives CMake %s, but the toolkit in use is %s", cmake,
				       examination->toolkit),
			     examination->selection.prefix.name ? select_again(examination)
								: shell_setting(ARGV("CUDACXX"), NULL));
}

void doctor_check_toolkit(struct examination *examination)
{
	check_nvcc_order(examination);
	check_variables(examination);
	doctor_check_link(examination);
	builds_check(&(struct builds_toolkit){examination->selection.prefix.name, examination->toolkit,
					      examination->cuda},
		     &examination->findings);
}
