/*
 * doctor's findings about the NVIDIA driver, including its special cases on WSL2, Jetson and in containers.
 */
#include "base/path.h"
#include "doctor/doctor.h"
#include "explain/status.h"
#include "host/system.h"
#include "select/forward_compat.h"

#define WSL_FOLDER "/usr/lib/wsl/lib"
#define USE_WSL_FOLDER "export LD_LIBRARY_PATH=" WSL_FOLDER "${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"

enum {
	NVML_MISMATCH = 18,
	CUDA_ERROR_MISMATCH = 803,
	CUDA_ERROR_NOT_ENTITLED = 804
};

static struct remedy command(const char *text)
{
	return (struct remedy){.command = xstrdup(text)};
}

static struct remedy advice(const char *text)
{
	return (struct remedy){.advice = xstrdup(text)};
}

/* Docker mounts the Windows driver's libraries in a system folder. libdxcore beside them shows that. */
static bool is_linux_driver(const struct driver *driver)
{
	auto_free char *folder = path_parent(driver->library);

	return *driver->library && driver->init_error != CUDA_ERROR_STUB &&
	       !strstr(driver->library, "/wsl/") &&
	       !(path_holds(folder, "libdxcore.so") && !driver->init_error);
}

/* Returns whether it has explained why the driver fails. */
static bool check_wsl(struct examination *examination)
{
	const struct driver *driver = &examination->machine.driver;
	bool hidden = is_linux_driver(driver);

	if (hidden)
		findings_add(&examination->findings, "wsl2-linux-driver", SEVERITY_ERROR,
			     xasprintf("WSL2 uses the Windows driver, but %s, from a Linux driver, is loaded "
				       "instead",
				       driver->library),
			     xstrdup(text_matches(driver->library, "/usr/lib* /lib*")
					     ? "sudo apt purge 'nvidia-driver-*' 'libnvidia-compute-*'"
					     : USE_WSL_FOLDER));
	else
		findings_add(&examination->findings, "wsl2", SEVERITY_OK,
			     xstrdup("this is WSL2, which uses the Windows driver; upgrade it in Windows, "
				     "and never "
				     "install a Linux driver"),
			     NULL);
	return hidden;
}

/* The driver release in the name of libcuda's file; empty for a name such as libcuda.so.1.1. */
static struct version library_release(const struct driver *driver)
{
	struct version release = version_of(text_after(path_name(driver->library), "libcuda.so."));

	return release.part[0] > 100 ? release : (struct version){0};
}

/* The forward compatibility libraries do not include NVML, so NVML still reports the installed driver. */
static bool is_compat_library(const struct driver *driver)
{
	return text_matches(driver->library, "*/compat/* */cuda-compat*") ||
	       (library_release(driver).count &&
		version_compare(library_release(driver), version_of(driver->release)) != 0);
}

static struct remedy mismatch_remedy(const struct examination *examination)
{
	const struct driver *driver = &examination->machine.driver;
	const char *own = examination->selection.prefix.path;
	auto_free char *folder = path_parent(driver->library);
	auto_free char *own_compat = own ? path_join(own, "compat") : NULL;

	if (driver->nvml_error == NVML_MISMATCH || !is_compat_library(driver))
		return system_is_container() ? advice("restart the container; if the host's driver was "
						      "upgraded, reboot the host")
					     : command("sudo reboot");
	if (!own_compat || !path_same(own_compat, folder))
		return (struct remedy){.advice = doctor_path_without(folder)};

	auto_free char *without = doctor_path_without(folder);

	return (struct remedy){.command = xasprintf("export CUDAENV_COMPAT=never; %s", without)};
}

/* Returns whether it has explained why the driver fails. */
static bool check_kernel_module(struct examination *examination)
{
	const struct driver *driver = &examination->machine.driver;
	struct version kernel = forward_compat_kernel_driver();

	if (!kernel.count && is_compat_library(driver))
		kernel = version_of(driver->release);

	struct short_text shown = forward_compat_driver_text(kernel);
	bool differ = library_release(driver).count && kernel.count && !system_is_jetson() &&
		      version_compare(library_release(driver), kernel) != 0;
	bool refused = driver->nvml_error == NVML_MISMATCH || driver->init_error == CUDA_ERROR_MISMATCH ||
		       driver->init_error == CUDA_ERROR_NOT_ENTITLED;

	/* With forward compatibility, the two versions differ on purpose. */
	if (!refused && is_compat_library(driver)) {
		if (differ && driver_is_usable(driver))
			findings_add(&examination->findings, "forward-compatibility", SEVERITY_OK,
				     xasprintf("forward compatibility is in use: %s runs on top of the "
					       "kernel module %s",
					       driver->library, shown.text),
				     NULL);
		return false;
	}
	if (differ || refused)
		findings_add_remedy(
			&examination->findings, "driver-mismatch", SEVERITY_ERROR,
			xasprintf("the kernel module (%s) and the driver's library (%s) do not match",
				  kernel.count ? shown.text : "of unknown version", driver->library),
			mismatch_remedy(examination));
	return differ || refused;
}

static struct remedy how_to_get_driver(void)
{
	if (system_has(WSL_FOLDER "/libcuda.so.1"))
		return command(USE_WSL_FOLDER);
	if (system_is_wsl())
		return advice("install NVIDIA's driver in Windows, then run: wsl --shutdown");
	if (system_is_jetson())
		return command("sudo apt install nvidia-l4t-cuda");
	return advice(driver_advice);
}

static struct remedy how_to_get_gpu(void)
{
	if (setting("SLURM_JOB_ID"))
		return advice("ask Slurm for a GPU: --gpus 1");
	return command(getenv("CUDA_VISIBLE_DEVICES") ? "unset CUDA_VISIBLE_DEVICES" : "nvidia-smi");
}

static void explain_trouble(struct examination *examination)
{
	const struct driver *driver = &examination->machine.driver;
	struct findings *findings = &examination->findings;

	if (driver->hung)
		findings_add(findings, "driver-hung", SEVERITY_WARNING,
			     xstrdup("the driver did not answer in time; it may be hung, or slow to start "
				     "the GPUs"),
			     xstrdup("timeout 30 nvidia-smi"));
	else if (!*driver->library && system_is_container())
		findings_advise(findings, "container-without-gpus", SEVERITY_WARNING,
				xstrdup("this container was started without access to a GPU; you can compile "
					"CUDA programs, but not run them"),
				xstrdup("docker run --gpus all ...  (or: apptainer run --nv ...)"));
	else if (!*driver->library)
		findings_add_remedy(
			findings, "no-driver", SEVERITY_WARNING,
			xstrdup("there is no NVIDIA driver here; you can compile CUDA programs, but "
				"not run them"),
			how_to_get_driver());
	else if (driver_is_absent(driver))
		findings_add_remedy(findings, "no-gpu", SEVERITY_WARNING, driver_trouble(driver),
				    how_to_get_gpu());
	else
		findings_advise(findings, "driver-error", SEVERITY_ERROR, status_of_driver(driver),
				status_remedy(driver->init_error));
}

void doctor_check_driver(struct examination *examination)
{
	if (system_is_jetson())
		findings_add(&examination->findings, "jetson", SEVERITY_OK,
			     xstrdup("this is a Jetson: the driver comes with JetPack, and a newer toolkit "
				     "may need --with compat"),
			     NULL);
	if (!(system_is_wsl() ? check_wsl(examination) : check_kernel_module(examination)) &&
	    !driver_is_usable(&examination->machine.driver))
		explain_trouble(examination);
}
