/* doctor's findings about the folders in which the dynamic loader looks. */
#include "base/path.h"
#include "doctor/doctor.h"
#include "doctor/libs.h"
#include "host/system.h"
#include "shell/shell.h"

char *doctor_path_without(const char *folder)
{
	scoped(strv) entries = {0};
	scoped(strv) kept = {0};
	bool found = false;

	strv_fields(&entries, setting("LD_LIBRARY_PATH"), ":");
	vec_each (entry, &entries)
		if (text_is(*entry, folder) || path_same(*entry, folder))
			found = true;
		else if (**entry)
			strv_add(&kept, *entry);
	if (!found)
		return xasprintf("take %s out of /etc/ld.so.conf.d, then: sudo ldconfig", folder);

	auto_free char *joined = strv_join(&kept, ":");
	auto_free char *quoted = shell_word(joined);

	return kept.len ? xasprintf("export LD_LIBRARY_PATH=%s", quoted) : xstrdup("unset LD_LIBRARY_PATH");
}

void doctor_loader_folders(struct strv *folders)
{
	strv_split(folders, setting("LD_LIBRARY_PATH"), ":");
	system_loader_folders(folders);
	strv_add_owned(folders, system_path("/usr/lib64"));
	strv_add_owned(folders, system_path("/usr/lib"));
}

static void check_sonames(struct examination *examination, const char *folder)
{
	scoped(strv) paths = {0};

	path_glob(&paths, folder, "lib{cu,np,nv}*.so.*");
	vec_each (path, &paths) {
		auto_free char *real = soname_is_cuda(path_name(*path)) ? realpath(*path, NULL) : NULL;
		scoped(elf) elf = {0};
		struct error ignored;

		/* A file's own name need not be its soname: libcupti.so.2025.2.1 is libcupti.so.12. */
		if (real && !soname_extends(path_name(real), path_name(*path)) &&
		    elf_read(real, &elf, &ignored) == 0)
			libs_check_soname(*path, elf.soname, &examination->findings);
	}
}

/* A compat folder that supplies the driver's library is judged with the driver. */
static bool is_idle_compat(const struct examination *examination, const char *folder)
{
	auto_free char *normal = path_normalize(folder);
	auto_free char *libcuda = path_join(folder, "libcuda.so.1");

	return text_matches(normal, "compat */compat */compat/lib* */cuda-compat*") &&
	       !path_same(libcuda, examination->driver.library);
}

static void check_folder(struct examination *examination, const char *folder)
{
	if (libs_is_stubs_folder(folder))
		findings_add(
			&examination->findings, "stubs-on-path", SEVERITY_ERROR,
			xasprintf(
				"%s is on the loader's path; stubs are for linking, and cannot run anything",
				folder),
			doctor_path_without(folder));
	else if (is_idle_compat(examination, folder))
		findings_add(
			&examination->findings, "compat-on-path", SEVERITY_WARNING,
			xasprintf(
				"%s is on the loader's path; it can replace the driver's libcuda, which few "
				"GPUs allow",
				folder),
			doctor_path_without(folder));
	check_sonames(examination, folder);
}

void doctor_check_loader(struct examination *examination)
{
	scoped(strv) entries = {0};
	scoped(strv) configured = {0};

	strv_fields(&entries, setting("LD_LIBRARY_PATH"), ":");
	vec_each (folder, &entries)
		if (**folder)
			check_folder(examination, *folder);
		else
			findings_add(&examination->findings, "empty-path-entry", SEVERITY_WARNING,
				     xstrdup("LD_LIBRARY_PATH has an empty element, which means the working "
					     "directory"),
				     doctor_path_without(""));
	system_loader_folders(&configured);
	vec_each (folder, &configured)
		check_folder(examination, *folder);
	if (examination->toolkit) {
		auto_free char *libraries = prefix_library_folder(examination->toolkit);

		check_sonames(examination, libraries);
	}
}
