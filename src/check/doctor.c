#include "check/doctor.h"
#include "base/path.h"
#include "host/compiler.h"
#include "host/system.h"
#include "host/toolkit.h"
#include "select/program.h"

enum {
	DOCTOR_PATIENCE_MS = 700
};

char *doctor_toolkit_of(const char *nvcc)
{
	auto_free char *real = realpath(nvcc, NULL);
	auto_free char *bin = path_parent(real ?: nvcc);

	return path_parent(bin);
}

static void find_toolkit(struct examination *examination)
{
	const struct prefix *prefix = &examination->selection.prefix;

	path_find_all(&examination->nvccs, "nvcc", getenv("PATH"));
	if (prefix->name) {
		examination->toolkit = xstrdup(prefix->path);
		examination->cuda = prefix->receipt.plan.cuda;
		examination->cudnn = prefix->receipt.plan.cudnn;
		return;
	}
	vec_each (nvcc, &examination->nvccs)
		if (!examination->toolkit && !program_is_shim(*nvcc)) {
			examination->toolkit = doctor_toolkit_of(*nvcc);
			examination->cuda = toolkit_version(examination->toolkit);
			examination->cudnn = toolkit_cudnn_version(examination->toolkit);
		}
}

static char *find_system_cudnn(void)
{
	scoped(strv) folders = {0};
	scoped(strv) found = {0};

	system_loader_folders(&folders);
	strv_add_owned(&folders, system_path("/usr/lib64"));
	vec_each (folder, &folders)
		path_glob(&found, *folder, "libcudnn.so.*");
	return found.len ? realpath(found.items[0], NULL) : NULL;
}

static void add_error(struct examination *examination, const char *id, const struct error *problem)
{
	findings_add(&examination->findings, id, SEVERITY_ERROR, xstrdup(problem->message),
		     *problem->hint ? xstrdup(text_after(problem->hint, "run: ") ?: problem->hint) : NULL);
}

int doctor_examine(const struct roots *roots, struct reporter *reporter, struct examination *examination,
		   struct error *err)
{
	struct error problem;

	compat_init(&examination->compat);
	examination->kernel_module = system_kernel_module();
	if (driver_probe(&examination->driver, true, DOCTOR_PATIENCE_MS, err) < 0 ||
	    prefixes_list_all(roots, &examination->installed, reporter, err) < 0)
		return -1;
	if (selection_resolve(roots, NULL, &examination->selection, &problem) < 0) {
		add_error(examination, "selection", &problem);
		prefix_release(&examination->selection.prefix);
	}
	find_toolkit(examination);
	examination->system_cudnn = find_system_cudnn();
	doctor_check_machine(examination);
	if (examination->selection.prefix.name &&
	    compiler_check_prefix(&examination->selection.prefix, &problem) < 0)
		add_error(examination, "host-compiler", &problem);
	doctor_check_paths(examination);
	vec_each (prefix, &examination->installed)
		if (prefix_check_present(prefix, &problem) < 0)
			findings_add(&examination->findings, "toolkit-vanished", SEVERITY_WARNING,
				     xstrdup(problem.message),
				     xasprintf("cudaenv uninstall %s", prefix->name));
	if (!findings_have(&examination->findings, SEVERITY_ERROR) &&
	    !findings_have(&examination->findings, SEVERITY_WARNING))
		findings_add(&examination->findings, "healthy", SEVERITY_OK,
			     xstrdup("nothing wrong was found"), NULL);
	return 0;
}

void examination_release(struct examination *examination)
{
	compat_release(&examination->compat);
	free(take(examination->kernel_module));
	prefixes_release(&examination->installed);
	selection_release(&examination->selection);
	strv_release(&examination->nvccs);
	free(take(examination->toolkit));
	free(take(examination->system_cudnn));
	findings_release(&examination->findings);
}
