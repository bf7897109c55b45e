/* doctor's findings about the driver and the GPUs. */
#include "base/path.h"
#include "check/doctor.h"
#include "host/system.h"

enum {
	NVML_MISMATCH = 18,
	CUDA_ERROR_MISMATCH = 803,
	CUDA_ERROR_NOT_ENTITLED = 804
};

static void check_kind_of_system(struct examination *examination)
{
	const char *library = examination->driver.library;

	if (system_is_wsl() && *library && !strstr(library, "/wsl/"))
		findings_add(&examination->findings, "wsl2-linux-driver", SEVERITY_ERROR,
			     xasprintf("this is WSL2, where the driver is Windows's, but the Linux driver's "
				       "%s hides it",
				       library),
			     xstrdup("sudo apt purge 'nvidia-driver-*' 'libnvidia-compute-*'"));
	else if (system_is_wsl())
		findings_add(&examination->findings, "wsl2", SEVERITY_OK,
			     xstrdup("this is WSL2: the driver is Windows's, and is upgraded there; never "
				     "install a Linux one"),
			     NULL);
	if (system_is_jetson())
		findings_add(&examination->findings, "jetson", SEVERITY_OK,
			     xstrdup("this is a Jetson: the driver comes with JetPack, and a newer toolkit "
				     "may need --with compat"),
			     NULL);
}

/* Returns whether it has explained a mismatch. */
static bool check_halves_match(struct examination *examination)
{
	const struct driver *driver = &examination->driver;
	struct version library = version_of(text_after(path_name(driver->library), "libcuda.so."));
	bool differ = library.part[0] > 100 && examination->kernel_module && !system_is_jetson() &&
		      version_compare(library, version_of(examination->kernel_module)) != 0;

	/* Forward compatibility is a mismatch that works. */
	if (driver_is_usable(driver) && strstr(driver->library, "/compat/"))
		return false;
	if (!differ && driver->nvml_error != NVML_MISMATCH && driver->init_error != CUDA_ERROR_MISMATCH &&
	    driver->init_error != CUDA_ERROR_NOT_ENTITLED)
		return false;
	findings_add(
		&examination->findings, "driver-mismatch", SEVERITY_ERROR,
		xasprintf("the kernel module (%s) and the driver's library (%s) do not match",
			  examination->kernel_module ?: "of unknown version", driver->library),
		xstrdup(strstr(driver->library, "/compat/")
				? "take that compat folder off LD_LIBRARY_PATH and out of /etc/ld.so.conf.d"
				: "sudo reboot"));
	return true;
}

static void check_driver_works(struct examination *examination)
{
	const struct driver *driver = &examination->driver;
	struct findings *findings = &examination->findings;

	if (check_halves_match(examination) || driver_is_usable(driver))
		return;
	if (driver->hung)
		findings_add(
			findings, "driver-hung", SEVERITY_WARNING,
			xstrdup("the driver did not answer in time: it hangs, or is slow to start its GPUs"),
			xstrdup("timeout 30 nvidia-smi"));
	else if (!*driver->library && system_is_container())
		findings_add(findings, "container-without-gpus", SEVERITY_WARNING,
			     xstrdup("this container was started without access to a GPU; compiling works, "
				     "running does not"),
			     xstrdup("docker run --gpus all ...  (or: apptainer run --nv ...)"));
	else if (!*driver->library)
		findings_add(
			findings, "no-driver", SEVERITY_WARNING,
			xstrdup("there is no NVIDIA driver here; compiling works, running does not"),
			xstrdup("install your distribution's NVIDIA driver, or run on a node with a GPU"));
	else if (driver_is_absent(driver))
		findings_add(findings, "no-gpu", SEVERITY_WARNING, driver_trouble(driver),
			     xstrdup(getenv("CUDA_VISIBLE_DEVICES") ? "unset CUDA_VISIBLE_DEVICES"
								    : "nvidia-smi"));
	else
		findings_add(findings, "driver-error", SEVERITY_ERROR, driver_trouble(driver),
			     compat_error_remedy(driver->init_error));
}

/* Toolkits that this driver serves in full and that compile for every GPU. */
static char *better_toolkit(const struct examination *examination)
{
	const struct driver *driver = &examination->driver;
	struct range range = {.to = driver->cuda};

	for (size_t i = 0; i < driver->gpu_count; i++) {
		struct version first =
			version_of(compat_gpu_cell(&examination->compat, driver->gpus[i].cc, "first"));
		struct version last =
			version_of(compat_gpu_cell(&examination->compat, driver->gpus[i].cc, "last"));

		if (version_compare(first, range.from) > 0)
			range.from = first;
		if (last.count && (!range.to.count || version_compare(last, range.to) < 0))
			range.to = last;
	}
	return version_compare_shared(range.from, range.to) > 0
		       ? xstrdup("cudaenv suggest")
		       : range_remedy(&range, &examination->installed);
}

static void check_toolkit_fits(struct examination *examination)
{
	const struct driver *driver = &examination->driver;
	const struct compat *compat = &examination->compat;
	char *problem = compat_driver_problem(compat, driver, examination->cuda);

	if (problem)
		findings_add(&examination->findings, "driver-too-old", SEVERITY_ERROR, problem,
			     better_toolkit(examination));
	if (compat_driver_fit(driver, examination->cuda) == DRIVER_SAME_MAJOR)
		findings_add(&examination->findings, "driver-older-minor", SEVERITY_WARNING,
			     xasprintf("the driver serves CUDA %s, so it runs the machine code of CUDA %s "
				       "but not its PTX",
				       version_text(driver->cuda).text, version_text(examination->cuda).text),
			     xstrdup("nvcc -arch=native ..."));
	for (const struct gpu *gpu = driver->gpus; gpu < driver->gpus + driver->gpu_count; gpu++)
		if ((problem = compat_gpu_problem(compat, gpu, examination->cuda)))
			findings_add(&examination->findings, "gpu-out-of-range",
				     compat_gpu_fit(compat, gpu->cc, examination->cuda) == GPU_TOO_OLD
					     ? SEVERITY_ERROR
					     : SEVERITY_WARNING,
				     problem, better_toolkit(examination));
	if (examination->cudnn.count &&
	    (problem = compat_cudnn_problem(compat, driver, examination->cudnn, examination->cuda)))
		findings_add(&examination->findings, "cudnn-out-of-range", SEVERITY_ERROR, problem,
			     xstrdup("cudaenv install auto"));
}

void doctor_check_machine(struct examination *examination)
{
	check_kind_of_system(examination);
	check_driver_works(examination);
	if (examination->cuda.count)
		check_toolkit_fits(examination);
}
