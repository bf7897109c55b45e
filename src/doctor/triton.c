/*
 * doctor's finding about a GPU that is newer than the ptxas inside Triton's wheel, which torch.compile uses.
 */
#include "base/path.h"
#include "doctor/doctor.h"
#include "host/elf.h"

/* From the text in the file, since doctor runs no program of an environment. Empty if it has none. */
static struct version release_of(const char *ptxas)
{
	auto_free char *number = elf_find_number(ptxas, "Cuda compilation tools, release ");

	return version_cut(version_of(number), 2);
}

static bool is_too_old(const struct examination *examination, struct version cuda, const struct gpu *gpu)
{
	enum gpu_fit fit = compat_gpu_fit(&examination->machine.compat, gpu->cc, cuda);

	/* Triton asks for the GPU's exact architecture. */
	return cuda.count && (fit == GPU_ONLY_PTX || fit == GPU_SAME_MAJOR);
}

static void check_gpu(struct examination *examination, const char *bin, const struct gpu *gpu)
{
	bool has_own = gpu->cc.part[0] >= 10 && path_holds(bin, "ptxas-blackwell");
	const char *variable = has_own ? "TRITON_PTXAS_BLACKWELL_PATH" : "TRITON_PTXAS_PATH";
	auto_free char *bundled = path_join(bin, has_own ? "ptxas-blackwell" : "ptxas");
	struct version release = release_of(setting(variable) ?: bundled);

	if (!is_too_old(examination, release, gpu))
		return;

	bool toolkit_fits =
		examination->selection.prefix.name && !is_too_old(examination, examination->cuda, gpu);
	struct version first = version_of(compat_gpu_cell(&examination->machine.compat, gpu->cc, "first"));
	auto_free char *select =
		toolkit_fits ? NULL : doctor_toolkit_remedy(examination, (struct toolkit_range){{first}});

	findings_add(&examination->findings, "triton-ptxas", SEVERITY_ERROR,
		     xasprintf("Triton's ptxas is from CUDA %s and does not know the %s (sm_%d%d), so "
			       "torch.compile fails",
			       version_text(release).text, gpu->name, gpu->cc.part[0], gpu->cc.part[1]),
		     xasprintf("%s%sexport %s=\"$(cudaenv which ptxas)\"", select ?: "", select ? " && " : "",
			       variable));
}

void doctor_check_triton(struct examination *examination)
{
	const struct python_package *triton =
		python_packages_find(&examination->environment.packages, "triton pytorch-triton");
	auto_free char *site = triton ? path_parent(triton->info) : NULL;
	auto_free char *bin = site ? path_join(site, "triton/backends/nvidia/bin") : NULL;

	for (size_t i = 0; bin && i < examination->machine.driver.gpu_count; i++)
		check_gpu(examination, bin, &examination->machine.driver.gpus[i]);
}
