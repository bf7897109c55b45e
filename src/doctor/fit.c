/* doctor's findings about how the toolkit and its cuDNN suit the driver and the GPUs. */
#include "choose/fit.h"
#include "doctor/doctor.h"
#include "select/forward_compat.h"
#include "shell/shell.h"

char *doctor_toolkit_remedy(const struct examination *examination, struct toolkit_range range)
{
	scoped(choice) choice = {0};

	if (!choose_nearest(&examination->machine, &examination->project, range, &choice))
		return xstrdup("cudaenv suggest");
	choice_prefer_installed(&choice, &examination->machine, examination->roots, NULL);
	/* When no toolkit fits the machine, the nearest may be the one that is selected. */
	return choice.installed.name && text_is(choice.installed.path, examination->toolkit)
		       ? xstrdup("cudaenv suggest")
		       : choice_command(&choice);
}

static char *better_toolkit(const struct examination *examination)
{
	return doctor_toolkit_remedy(examination, (struct toolkit_range){0});
}

char *doctor_compat_remedy(const struct examination *examination, struct version cuda)
{
	const struct prefix *prefix = &examination->selection.prefix;

	if (!prefix->name || examination->cuda.part[0] < cuda.part[0])
		return NULL;

	struct version held = forward_compat_release(prefix->path);
	struct version branch = version_of(
		compat_toolkit_cell(&examination->machine.compat, examination->cuda, "driver_branch"));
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
	scoped(strv) cudnns = {0};
	auto_free char *passed_over = NULL;

	fit_cudnns(&examination->machine, &(struct fit){cuda, .cudnn = {major, major}}, &cudnns,
		   &passed_over);
	return version_of(cudnns.len ? cudnns.items[0] : NULL);
}

static void check_driver_fits(struct examination *examination)
{
	const struct driver *driver = &examination->machine.driver;
	char *problem = compat_driver_problem(&examination->machine.compat, driver, examination->cuda);

	if (problem)
		findings_add(&examination->findings, "driver-too-old", SEVERITY_ERROR, problem,
			     doctor_compat_remedy(examination, examination->cuda)
				     ?: better_toolkit(examination));
	if (compat_driver_fit(driver, examination->cuda) == DRIVER_SAME_MAJOR)
		findings_add(&examination->findings, "driver-older-minor", SEVERITY_WARNING,
			     xasprintf("the driver supports CUDA %s, so it runs the machine code of CUDA %s "
				       "but not its PTX",
				       version_text(driver->cuda).text, version_text(examination->cuda).text),
			     doctor_compat_remedy(examination, examination->cuda)
				     ?: xstrdup("nvcc -arch=native ..."));
}

static void check_cudnn_fits(struct examination *examination)
{
	struct version cuda = version_cut(examination->cuda, 2);
	char *problem = compat_cudnn_problem(&examination->machine.compat, &examination->machine.driver,
					     examination->cudnn, cuda);

	if (!problem)
		return;

	struct toolkit_range range = {{cuda, cuda},
				      doctor_fitting_cudnn(examination, cuda, (struct version){0})};

	findings_add(&examination->findings, "cudnn-out-of-range", SEVERITY_ERROR, problem,
		     range.cudnn.count ? doctor_toolkit_remedy(examination, range)
				       : better_toolkit(examination));
}

/* A list such as "61-real;86" or "6.1 8.6+PTX", often left by a conda environment for an older CUDA. */
static void check_architectures(struct examination *examination, const char *variable)
{
	scoped(strv) words = {0};

	strv_split(&words, setting(variable), "; ,");
	vec_each (word, &words) {
		struct version cc = version_of(*word);

		if (cc.count == 1)
			cc = (struct version){2, {cc.part[0] / 10, cc.part[0] % 10}};
		if (!*compat_gpu_cell(&examination->machine.compat, cc, "cc") ||
		    compat_gpu_fit(&examination->machine.compat, cc, examination->cuda) == GPU_FITS)
			continue;
		findings_add(&examination->findings, "architecture-variable", SEVERITY_WARNING,
			     xasprintf("%s asks for compute capability %s, which CUDA %s cannot compile for",
				       variable, version_text(cc).text, version_text(examination->cuda).text),
			     shell_setting(ARGV(variable), NULL));
		return;
	}
}

void doctor_check_fit(struct examination *examination)
{
	const struct driver *driver = &examination->machine.driver;
	const struct compat *compat = &examination->machine.compat;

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
	check_architectures(examination, "CUDAARCHS");
	check_architectures(examination, "TORCH_CUDA_ARCH_LIST");
}
