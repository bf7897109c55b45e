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
		return xasprintf("remove %s from the files in /etc/ld.so.conf.d, then run: sudo ldconfig",
				 folder);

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

		/* A file's name need not match its soname: libcupti.so.2025.2.1 is libcupti.so.12. */
		if (real && !soname_extends(path_name(real), path_name(*path)) &&
		    elf_read(real, &elf, &ignored) == 0)
			libs_check_soname(*path, elf.soname, &examination->findings);
	}
}

/* If the driver's library is loaded from a compat folder, driver.c reports on that folder. */
static bool is_unused_compat(const struct examination *examination, const char *folder)
{
	auto_free char *normal = path_normalize(folder);
	auto_free char *libcuda = path_join(folder, "libcuda.so.1");

	return text_matches(normal, "compat */compat */compat/lib* */cuda-compat*") &&
	       !path_same(libcuda, examination->machine.driver.library);
}

/* For a folder of ld.so.conf, the remedy is prose and not a command. */
static void check_folder(struct examination *examination, const char *folder, bool is_from_variable)
{
	typeof(findings_add) *add = is_from_variable ? findings_add : findings_advise;

	if (libs_is_stubs_folder(folder))
		add(&examination->findings, "stubs-on-path", SEVERITY_ERROR,
		    xasprintf("%s is on the library search path; its stub libraries are only for linking, "
			      "and programs that load them fail",
			      folder),
		    doctor_path_without(folder));
	else if (is_unused_compat(examination, folder))
		add(&examination->findings, "compat-on-path", SEVERITY_WARNING,
		    xasprintf("%s is on the library search path; its libcuda can replace the driver's, "
			      "which works on only a few GPUs",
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
			check_folder(examination, *folder, true);
		else
			findings_add(&examination->findings, "empty-path-entry", SEVERITY_WARNING,
				     xstrdup("LD_LIBRARY_PATH has an empty element, so libraries are also "
					     "loaded from the current directory"),
				     doctor_path_without(""));
	system_loader_folders(&configured);
	vec_each (folder, &configured)
		check_folder(examination, *folder, false);
	if (examination->toolkit) {
		auto_free char *libraries = prefix_library_folder(examination->toolkit);

		check_sonames(examination, libraries);
	}
}
