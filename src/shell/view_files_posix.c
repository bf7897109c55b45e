#include "shell/view_files_posix.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "select/program.h"
#include "shell/guard.h"
#include "shell/refresh.h"
#include "shell/shell.h"
#include "shell/view.h"

#include <errno.h>
#include <unistd.h>

static int put_link(const char *folder, const char *name, const char *target, struct error *err)
{
	auto_free char *path = path_join(folder, name);
	auto_free char *old = NULL;

	if (symlink(target, path) == 0)
		return 0;
	if (errno != EEXIST)
		return error_from_errno(err, "cannot create '%s'", path);
	old = path_link_target(path);
	return text_is(old, target) ? 0 : file_replace_link(path, target, err);
}

static int put_text(const char *folder, const char *name, const char *text, mode_t mode, struct error *err)
{
	auto_free char *path = path_join(folder, name);
	auto_free char *old = file_text(NULL, path);

	/* A new modification time would make builds compile again. */
	return text_is(old, text) ? 0 : file_replace(path, text, strlen(text), mode, err);
}

/*
 * Makes `folder` hold a link to each of `targets`, and no other links. Of two with one name, the first wins.
 */
static int put_links(const char *folder, const struct strv *targets, struct error *err)
{
	scoped(strv) wanted = {0};
	scoped(strv) present = {0};

	if (folder_make(folder, err) < 0 || folder_list(folder, &present, err) < 0)
		return -1;
	vec_each (target, targets) {
		if (strv_has(&wanted, path_name(*target)))
			continue;
		strv_add(&wanted, path_name(*target));
		if (put_link(folder, path_name(*target), *target, err) < 0)
			return -1;
	}
	vec_each (name, &present) {
		auto_free char *path = path_join(folder, *name);
		auto_free char *target = strv_has(&wanted, *name) ? NULL : path_link_target(path);

		if (target && file_remove(path, err) < 0)
			return -1;
	}
	return 0;
}

static int link_headers(const char *view, const struct prefix *prefix, struct error *err)
{
	auto_free char *folder = path_join(view, "include");
	auto_free char *for_cpath = path_join(view, "cpath");
	bool is_shared = program_exposed_folder(prefix) != prefix->path;
	scoped(strv) targets = {0};

	/* A conda environment's include/ has other packages' headers, and CUDA's below targets/. */
	path_glob(&targets, prefix->path, is_shared ? "targets/*/include/*" : "include/*");
	if (is_shared)
		path_glob(&targets, prefix->path, "include/{cu[!r],curand,nv,Nv,nccl,npp,crt,thrust}*");
	/* From CUDA 13 on, Thrust, CUB and libcu++ are in a folder that only nvcc searches. */
	path_glob(&targets, prefix->path, "{,targets/*/}include/cccl/*");
	return put_links(folder, &targets, err) < 0 ? -1 : put_links(for_cpath, &targets, err);
}

static int link_libraries(const char *view, const struct prefix *prefix, struct error *err)
{
	auto_free char *folder = path_join(view, "lib");
	auto_free char *libraries = prefix_library_folder(program_exposed_folder(prefix));
	scoped(strv) targets = {0};

	path_glob(&targets, libraries, "lib*");
	/* These two belong to the driver, which a login node does not have. */
	path_glob(&targets, prefix->path, "{lib64,lib}/stubs/lib{cuda,nvidia-ml}.so");
	/*
	 * gcc puts a folder before the system's only if it is named as theirs are: lib, or on Red Hat lib64.
	 */
	return put_links(folder, &targets, err) < 0 ? -1 : put_link(view, "lib64", "lib", err);
}

static int link_programs(const char *view, struct error *err)
{
	auto_free char *folder = path_join(view, "libexec");
	auto_free char *shim = program_installed_shim();

	/* A shim runs from a copy, with no cudaenv-shim beside it. */
	if (!path_is_program(shim))
		text_replace(&shim, path_of_self());
	if (!program_is_shim(shim) || text_is(path_name(shim), "cudaenv"))
		return error_set(err, "cudaenv-shim is not installed beside cudaenv");
	if (folder_make(folder, err) < 0 || put_link(folder, GUARD_NVCC_NAME, shim, err) < 0)
		return -1;
	return put_link(folder, GUARD_LINKER_NAME, shim, err);
}

static int write_guard(const char *view, const struct prefix *prefix, struct error *err)
{
	auto_free char *folder = path_join(view, "guard");
	auto_free char *for_nvcc = guard_nvcc_header(view, prefix);
	auto_free char *for_c = guard_host_header(view, prefix, "stddef.h");
	auto_free char *for_cxx = guard_host_header(view, prefix, "utility");

	if (folder_make(folder, err) < 0 || put_text(folder, GUARD_HEADER, for_nvcc, 0666, err) < 0 ||
	    put_text(folder, "stddef.h", for_c, 0666, err) < 0 ||
	    put_text(folder, "utility", for_cxx, 0666, err) < 0)
		return -1;
	return link_programs(view, err);
}

int view_write(const char *view, const struct prefix *prefix, struct error *err)
{
	if (prefix->name && (link_headers(view, prefix, err) < 0 || link_libraries(view, prefix, err) < 0 ||
			     put_link(view, "prefix", prefix->folder, err) < 0 ||
			     put_link(view, "toolkit", prefix->path, err) < 0 ||
			     put_text(view, VIEW_REFRESH_SCRIPT, refresh_cmake_script, 0666, err) < 0))
		return -1;
	return write_guard(view, prefix, err);
}

int view_write_twin(const char *twin, const struct prefix *prefix, struct error *err)
{
	auto_free char *bin = path_join(twin, "bin");
	auto_free char *own_bin = path_join(prefix->path, "bin");
	auto_free char *nvcc = path_join(prefix->path, PREFIX_NVCC);
	auto_free char *quoted = shell_word(nvcc);
	auto_free char *launcher =
		xasprintf("#!/bin/sh\nguard=${" VIEW_VARIABLE "-}/libexec/" GUARD_NVCC_NAME "\n"
			  "[ -x \"$guard\" ] && exec \"$guard\" %s \"$@\"\nexec %s \"$@\"\n",
			  quoted, quoted);
	scoped(strv) entries = {0};
	scoped(strv) programs = {0};

	path_glob(&entries, prefix->path, "*");
	strv_remove(&entries, own_bin);
	path_glob(&programs, own_bin, "*");
	strv_remove(&programs, nvcc);
	if (put_links(twin, &entries, err) < 0 || put_links(bin, &programs, err) < 0)
		return -1;
	return put_text(bin, "nvcc", launcher, 0777, err);
}
