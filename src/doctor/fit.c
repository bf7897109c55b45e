/* doctor's findings about how the toolkit and its cuDNN suit the driver and the GPUs. */
#include "doctor/doctor.h"
#include "select/forward_compat.h"

/* To what compiles for every GPU, and this driver runs. Returns whether there is such a toolkit. */
static bool narrow_to_machine(const struct examination *examination, struct range *range)
{
	const struct driver *driver = &examination->driver;
	bool possible = range_narrow(range, (struct version){0},
				     version_cut(driver->cuda, driver->cuda.part[0] < 11 ? 2 : 1));

	for (size_t i = 0; i < driver->gpu_count; i++)
		possible &= range_narrow(
			range, version_of(compat_gpu_cell(&examination->compat, driver->gpus[i].cc, "first")),
			version_of(compat_gpu_cell(&examination->compat, driver->gpus[i].cc, "last")));
	return possible;
}

char *doctor_toolkit_remedy(const struct examination *examination, struct toolkit_range range)
{
	narrow_to_machine(examination, &range.cuda);
	if (!range_narrow(&range.cuda, (struct version){0}, examination->driver.cuda))
		range.cuda.to = range.cuda.from;
	return range_remedy(&range, &examination->installed);
}

/* It is torch's own where that will do, so that this remedy brings no new finding. */
static char *better_toolkit(const struct examination *examination)
{
	const struct installed_framework *torch = installed_find(&examination->environment, "torch");
	struct toolkit_range range = {0};

	if (!narrow_to_machine(examination, &range.cuda))
		return xstrdup("cudaenv suggest");
	if (torch)
		range_narrow(&range.cuda, torch->build.cuda_from, torch->build.cuda_to);
	return doctor_toolkit_remedy(examination, range);
}

char *doctor_compat_remedy(const struct examination *examination, struct version cuda)
{
	const struct prefix *prefix = &examination->selection.prefix;

	if (!prefix->name || examination->cuda.part[0] < cuda.part[0])
		return NULL;

	struct version held = forward_compat_release(prefix->path);
	struct version branch =
		version_of(compat_toolkit_cell(&examination->compat, examination->cuda, "driver_branch"));
	auto_free char *obstacle = forward_compat_obstacle(held.count ? held : branch);

	if (obstacle || (!held.count && prefix->receipt.adopted))
		return NULL;
	return xasprintf("%s%s",
			 strcasecmp(setting("CUDAENV_COMPAT") ?: "", "never") ? "" : "unset CUDAENV_COMPAT; ",
			 held.count ? "eval \"$(cudaenv env)\"" : "cudaenv add compat");
}

struct version doctor_fitting_cudnn(const struct examination *examination, struct version cuda,
				    struct version major)
{
	const struct compat *compat = &examination->compat;

	for (size_t i = compat->cudnn.len; i--;) {
		struct version cudnn = version_of(compat->cudnn.items[i].items[0]);
		auto_free char *problem = compat_cudnn_problem(compat, &examination->driver, cudnn, cuda);

		if (!problem && version_matches(cudnn, major) && compat_cudnn_exists(compat, cudnn, cuda))
			return cudnn;
	}
	return (struct version){0};
}

static void check_driver_fits(struct examination *examination)
{
	const struct driver *driver = &examination->driver;
	char *problem = compat_driver_problem(&examination->compat, driver, examination->cuda);

	if (problem)
		findings_add(&examination->findings, "driver-too-old", SEVERITY_ERROR, problem,
			     doctor_compat_remedy(examination, examination->cuda)
				     ?: better_toolkit(examination));
	if (compat_driver_fit(driver, examination->cuda) == DRIVER_SAME_MAJOR)
		findings_add(&examination->findings, "driver-older-minor", SEVERITY_WARNING,
			     xasprintf("the driver serves CUDA %s, so it runs the machine code of CUDA %s "
				       "but not its PTX",
				       version_text(driver->cuda).text, version_text(examination->cuda).text),
			     doctor_compat_remedy(examination, examination->cuda)
				     ?: xstrdup("nvcc -arch=native ..."));
}

static void check_cudnn_fits(struct examination *examination)
{
	struct version cuda = version_cut(examination->cuda, 2);
	char *problem =
		compat_cudnn_problem(&examination->compat, &examination->driver, examination->cudnn, cuda);

	if (!problem)
		return;

	struct toolkit_range range = {{cuda, cuda},
				      doctor_fitting_cudnn(examination, cuda, (struct version){0})};

	findings_add(&examination->findings, "cudnn-out-of-range", SEVERITY_ERROR, problem,
		     range.cudnn.count ? range_remedy(&range, &examination->installed)
				       : better_toolkit(examination));
}

void doctor_check_fit(struct examination *examination)
{
	const struct driver *driver = &examination->driver;
	const struct compat *compat = &examination->compat;

	check_driver_fits(examination);
	for (const struct gpu *gpu = driver->gpus; gpu < driver->gpus + driver->gpu_count; gpu++) {
		char *problem = compat_gpu_problem(compat, gpu, examination->cuda);

		if (problem)
			findings_add(&examination->findings, "gpu-out-of-range",
				     compat_gpu_fit(compat, gpu->cc, examination->cuda) == GPU_TOO_OLD
					     ? SEVERITY_ERROR
					     : SEVERITY_WARNING,
				     problem, better_toolkit(examination));
	}
	if (examination->cudnn.count)
		check_cudnn_fits(examination);
}
