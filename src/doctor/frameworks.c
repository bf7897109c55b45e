/*
 * doctor's findings about how the Python environment's frameworks suit the driver, the GPUs and the toolkit.
 */
#include "choose/fit.h"
#include "choose/framework_build.h"
#include "doctor/doctor.h"

char *doctor_framework_title(const struct installed_framework *framework)
{
	static const char *const others[] = {[ACCELERATOR_CUDA] = "CUDA",
					     [ACCELERATOR_CPU] = "the CPU only",
					     [ACCELERATOR_ROCM] = "AMD's ROCm",
					     [ACCELERATOR_XPU] = "Intel's XPU"};
	const struct framework_build *build = &framework->build;
	/* For a range such as JAX's 12.1 to 12, only the major version matters. */
	struct version cuda = build->cuda_to.count ? build->cuda_to : build->cuda_from;

	return xasprintf("%s%s%s, built for %s%s%s", framework->name, *framework->version ? " " : "",
			 framework->version, others[build->accelerator], cuda.count ? " " : "",
			 version_text(cuda).text);
}

/* Without a `remedy`, advises another build of the framework. Takes ownership of `trouble` and `remedy`. */
static void add_misfit(struct examination *examination, const struct installed_framework *framework,
		       const char *id, enum severity severity, char *trouble, char *remedy)
{
	auto_free char *title = doctor_framework_title(framework);
	scoped(replacement) replacement = {0};

	if (!remedy && severity != SEVERITY_OK)
		framework_build_find(&replacement, &examination->machine, &examination->environment,
				     framework->name, version_of(framework->version), OS_IS_WINDOWS);
	findings_add(&examination->findings, id, severity,
		     xasprintf("%s, %s%s%s%s", title, trouble, replacement.title ? "; " : "",
			       replacement.title ?: "", replacement.title ? " runs here" : ""),
		     remedy ?: take(replacement.command));
	free(trouble);
}

/* A CPU build of one framework is often installed next to a GPU build of another. */
static void check_other_accelerator(struct examination *examination,
				    const struct installed_framework *framework)
{
	bool beside_cuda = false;

	vec_each (other, &examination->environment)
		beside_cuda |= other->build.accelerator == ACCELERATOR_CUDA;
	if (examination->machine.driver.gpu_count)
		add_misfit(examination, framework, "framework-without-cuda",
			   beside_cuda ? SEVERITY_OK : SEVERITY_WARNING,
			   xasprintf("does not use the %s, whatever toolkit is installed",
				     examination->machine.driver.gpus[0].name),
			   NULL);
}

/* Where forward compatibility lets the driver run this build, the chooser keeps the build, so doctor does
 * too. */
static char *keep_build(const struct examination *examination, const struct framework_build *build)
{
	char *command = doctor_compat_remedy(examination, build->cuda_from);

	if (command ||
	    !machine_needs_compat((struct version){2, {build->cuda_from.part[0], build->cuda_from.part[1]}}))
		return command;
	return doctor_toolkit_remedy(
		examination, (struct toolkit_range){{build->cuda_from, version_cut(build->cuda_from, 1)}});
}

static bool check_driver(struct examination *examination, const struct installed_framework *framework)
{
	auto_free char *problem = compat_driver_problem(
		&examination->machine.compat, &examination->machine.driver, framework->build.cuda_from);

	if (problem)
		add_misfit(examination, framework, "framework-driver-too-old", SEVERITY_ERROR,
			   xasprintf("cannot use the GPU: %s", problem),
			   keep_build(examination, &framework->build));
	return !problem;
}

/* Returns whether it runs on at least one GPU. Another may be there only to drive a display. */
static bool check_gpus(struct examination *examination, const struct installed_framework *framework)
{
	const struct driver *driver = &examination->machine.driver;
	bool runs = !driver->gpu_count;

	for (size_t i = 0; i < driver->gpu_count; i++)
		runs |= fit_build_to_gpu(&examination->machine.compat, framework->name, &framework->build,
					 driver->gpus[i].cc) != GPU_TOO_OLD;
	for (const struct gpu *gpu = driver->gpus; gpu < driver->gpus + driver->gpu_count; gpu++) {
		enum gpu_fit fit = fit_build_to_gpu(&examination->machine.compat, framework->name,
						    &framework->build, gpu->cc);

		if (fit <= GPU_ONLY_PTX)
			add_misfit(examination, framework, "framework-gpu-out-of-range",
				   runs ? SEVERITY_WARNING : SEVERITY_ERROR,
				   xasprintf("has %s for the %s (compute capability %s), and no toolkit "
					     "changes that",
					     fit == GPU_ONLY_PTX ? "only PTX, which is slow to start,"
								 : "no code",
					     gpu->name, version_text(gpu->cc).text),
				   NULL);
	}
	return runs;
}

/* The framework runs with any toolkit or none. A toolkit that is merely on PATH was not chosen for it. */
static void check_extensions(struct examination *examination, struct version torch)
{
	bool other_major = torch.part[0] != examination->cuda.part[0];

	if (examination->tools_only || version_compare_shared(torch, examination->cuda) == 0)
		return;
	findings_add(
		&examination->findings, "torch-other-cuda",
		other_major && examination->selection.prefix.name ? SEVERITY_ERROR : SEVERITY_WARNING,
		xasprintf("PyTorch is built for CUDA %s and the toolkit is %s, so building an extension %s",
			  version_text(torch).text, version_text(examination->cuda).text,
			  other_major ? "fails" : "warns"),
		doctor_toolkit_remedy(examination, (struct toolkit_range){{torch, torch}}));
}

void doctor_check_frameworks(struct examination *examination)
{
	vec_each (framework, &examination->environment) {
		if (framework->build.accelerator != ACCELERATOR_CUDA) {
			check_other_accelerator(examination, framework);
			continue;
		}
		/* If the build cannot run here, the remaining checks are irrelevant. */
		if (!check_driver(examination, framework) || !check_gpus(examination, framework))
			continue;
		doctor_check_runtime(examination, framework);
		if (text_is(framework->name, "torch"))
			check_extensions(examination, framework->build.cuda_from);
	}
}
