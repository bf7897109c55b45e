/* doctor's findings about the DLLs that programs and frameworks find on PATH. */
#include "base/path.h"
#include "doctor/doctor.h"
#include "shell/activation_windows.h"
#include "shell/shell.h"

/* The first on PATH, or NULL. */
static char *find_dll(const char *pattern)
{
	scoped(strv) folders = {0};
	scoped(strv) found = {0};

	strv_split(&folders, setting("PATH"), OS_LIST);
	vec_each (folder, &folders)
		path_glob(&found, *folder, pattern);
	return found.len ? path_absolute(found.items[0]) : NULL;
}

char *doctor_path_without(const char *folder)
{
	return xasprintf("remove %s from PATH", folder);
}

/*
 * The DLLs of one major version share a name, so another toolkit's may be loaded instead of the selected
 * one's.
 */
void doctor_check_loader(struct examination *examination)
{
	const struct prefix *prefix = &examination->selection.prefix;
	scoped(strv) own = {0};

	if (prefix->name)
		path_glob(&own, prefix->path, "bin{/x64,}/{cudnn,cublas,cudart,nvrtc}64_*.dll");
	vec_each (path, &own) {
		auto_free char *first = find_dll(path_name(*path));

		if (first && !path_same(first, *path)) {
			findings_add(
				&examination->findings, "other-dll-first", SEVERITY_ERROR,
				xasprintf("%s is selected, but PATH finds %s first", prefix->name, first),
				xstrdup(shell_idioms.apply));
			return;
		}
	}
}

/* Windows has no system link. CUDA_PATH does its job, and is checked with the other variables. */
void doctor_check_link(struct examination *examination)
{
	(void)examination;
}

static bool finds(const struct examination *examination, const char *pattern)
{
	auto_free char *in_wheel =
		xasprintf("{torch/lib,nvidia/*/bin,nvidia/*/bin/x86_64,../../Library/bin}/%s", pattern);
	auto_free char *on_path = find_dll(pattern);
	scoped(strv) found = {0};

	vec_each (site, &examination->environment.python.sites)
		path_glob(&found, *site, in_wheel);
	return on_path || found.len;
}

/* torch's wheels for Windows have every DLL that they need. */
void doctor_check_runtime(struct examination *examination, const struct installed_framework *framework)
{
	const struct framework_build *build = &framework->build;
	struct version major = version_cut(build->cuda_from, 1), cudnn = version_cut(build->cudnn_from, 1);
	auto_free char *runtime = xasprintf("{cudart,nvrtc}64_%d*.dll", major.part[0]);
	auto_free char *cudnn_dll = xasprintf("cudnn64_%d.dll", cudnn.part[0]);
	auto_free char *title = doctor_framework_title(framework);

	if (!major.count || text_matches(framework->name, "torch vllm"))
		return;

	bool lacks_cudnn = build->needs_cudnn && !finds(examination, cudnn_dll);
	struct toolkit_range range = {{build->cuda_from, major.part[0] >= 11 ? major : build->cuda_to},
				      lacks_cudnn ? cudnn : (struct version){0}};

	if (lacks_cudnn || !finds(examination, runtime))
		findings_add(&examination->findings, "framework-library-missing",
			     examination->machine.driver.gpu_count ? SEVERITY_ERROR : SEVERITY_WARNING,
			     xasprintf("%s, cannot use a GPU: it finds no %s, in a wheel or on PATH", title,
				       lacks_cudnn ? cudnn_dll : "DLLs of that CUDA"),
			     doctor_toolkit_remedy(examination, range));
}
