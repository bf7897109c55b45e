#include "doctor/doctor.h"
#include "base/path.h"
#include "host/nvcc_origin.h"
#include "host/system.h"
#include "host/toolkit.h"
#include "select/program.h"
#include "store/audit.h"

enum {
	DOCTOR_TIMEOUT_MS = 700
};

static void find_toolkit(struct examination *examination)
{
	const struct prefix *prefix = &examination->selection.prefix;

	if (prefix->name) {
		examination->toolkit = xstrdup(prefix->path);
		examination->cuda = prefix->receipt.plan.cuda;
		examination->cudnn = prefix->receipt.plan.libraries[LIBRARY_CUDNN];
		return;
	}
	vec_each (nvcc, &examination->nvccs) {
		scoped(nvcc_origin) origin = {0};

		if (program_is_shim(*nvcc))
			continue;
		nvcc_origin_init(&origin, *nvcc);
		examination->cuda = origin.cuda;
		examination->toolkit = take(origin.toolkit);
		break;
	}
	if (!examination->toolkit)
		return;

	scoped(strv) headers = {0};

	path_glob(&headers, examination->toolkit, "{,targets/*/}include/cuda_runtime.h");
	examination->tools_only = !headers.len && path_holds(examination->toolkit, "conda-meta");
	examination->cudnn = toolkit_library_version(examination->toolkit, LIBRARY_CUDNN);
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

static bool forbids_programs(const char *path)
{
	auto_free char *existing = path_existing_ancestor(path);

	return os_forbids_programs(existing);
}

static void check_mounts(struct examination *examination, const struct roots *roots)
{
	const char *toolkit = examination->toolkit;
	bool in_use = false;

	vec_each (prefix, &examination->installed)
		in_use |= text_is(prefix->root, roots->own);
	if (forbids_programs(roots->own))
		findings_add(
			&examination->findings, "noexec", in_use ? SEVERITY_ERROR : SEVERITY_WARNING,
			xasprintf("the data directory %s is on a file system mounted noexec, where no "
				  "compiler or shim can run and no library can load",
				  roots->own),
			xstrdup("set CUDAENV_ROOT to a folder on another file system, and install there"));
	else if (toolkit && forbids_programs(toolkit))
		findings_add(&examination->findings, "noexec", SEVERITY_ERROR,
			     xasprintf("the toolkit %s is on a file system mounted noexec, where its nvcc "
				       "cannot run",
				       toolkit),
			     xstrdup("have it mounted with exec, or install a toolkit into your own data "
				     "directory"));
}

/* Compares only names and sizes. Hashing is left to verify. */
static void check_files(struct examination *examination)
{
	const struct prefix *prefix = &examination->selection.prefix;
	scoped(receipt) whole = {0};
	scoped(audit) audit = {0};
	struct error problem;

	if (receipt_read_whole(prefix->folder, &whole, &problem) < 0 ||
	    audit_run(&audit, prefix->folder, &whole.files, false, &problem) < 0) {
		findings_add_error(&examination->findings, "prefix-damaged", &problem);
		return;
	}

	auto_free char *summary = audit_summary(&audit);

	if (!audit_is_clean(&audit))
		findings_add(&examination->findings, "prefix-damaged",
			     audit.missing.len ? SEVERITY_ERROR : SEVERITY_WARNING,
			     xasprintf("%s has changed since it was installed: %s", prefix->name, summary),
			     xasprintf("cudaenv repair %s", prefix->name));
}

static void check_prefixes(struct examination *examination)
{
	struct error problem;

	vec_each (prefix, &examination->installed)
		if (prefix_check_present(prefix, &problem) < 0)
			findings_add(&examination->findings, "toolkit-vanished", SEVERITY_WARNING,
				     xstrdup(problem.message),
				     xasprintf("cudaenv uninstall %s", prefix->name));
}

static void check_all(struct examination *examination, const struct roots *roots)
{
	doctor_check_driver(examination);
	check_mounts(examination, roots);
	if (examination->selection.prefix.name && !examination->selection.prefix.receipt.adopted)
		check_files(examination);
	if (examination->cuda.count && !examination->tools_only)
		doctor_check_fit(examination);
	doctor_check_compiler(examination);
	if (examination->toolkit && !examination->tools_only)
		doctor_check_toolkit(examination);
	doctor_check_loader(examination);
	doctor_check_frameworks(examination);
	doctor_check_wheels(examination);
	doctor_check_extensions(examination);
	check_prefixes(examination);
}

int doctor_examine(const struct roots *roots, struct reporter *reporter, struct examination *examination,
		   struct error *err)
{
	struct error problem;

	compat_init(&examination->machine.compat);
	path_find_all(&examination->nvccs, "nvcc", getenv("PATH"));
	if (driver_probe(&examination->machine.driver, true, DOCTOR_TIMEOUT_MS, err) < 0 ||
	    prefixes_list_all(roots, &examination->installed, reporter, err) < 0)
		return -1;
	if (selection_resolve(roots, NULL, &examination->selection, &problem) < 0) {
		findings_add_error(&examination->findings, "selection", &problem);
		prefix_clear(&examination->selection.prefix);
	} else {
		find_toolkit(examination);
	}
	examination->system_cudnn = find_system_cudnn();
	examination->roots = roots;
	examination->machine.is_here = true;
	installed_read(&examination->environment);
	if (project_read(&examination->project, &problem) < 0)
		project_clear(&examination->project);
	check_all(examination, roots);
	if (!findings_have(&examination->findings, SEVERITY_ERROR) &&
	    !findings_have(&examination->findings, SEVERITY_WARNING))
		findings_add(&examination->findings, "healthy", SEVERITY_OK,
			     xstrdup("nothing wrong was found"), NULL);
	return 0;
}

void examination_clear(struct examination *examination)
{
	compat_clear(&examination->machine.compat);
	prefixes_clear(&examination->installed);
	selection_clear(&examination->selection);
	strv_clear(&examination->nvccs);
	free(take(examination->toolkit));
	free(take(examination->system_cudnn));
	installed_clear(&examination->environment);
	project_clear(&examination->project);
	strv_clear(&examination->needed_folders);
	findings_clear(&examination->findings);
}
