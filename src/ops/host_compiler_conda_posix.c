/* conda-forge's g++, changed from a cross-compiler with its own C library into one for this system. */
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "ops/host_compiler_download.h"
#include "source/conda_client.h"

#include <limits.h>

#define TARGET "*-conda*-linux-gnu"

/* `specs` adds the run path. The shared libraries in lib/ would hide the system's from the linker. */
static const char always_removed[] =
	"{conda-meta,man,share,include,lib/*.{so,a},lib/lib*san.so.*,lib/{cmake,pkgconfig},"
	"lib/gcc/*/*/{specs,conda.specs,plugin,lib*.so.*},libexec/gcc/*/*/{cc1obj*,f951,plugin}," TARGET
	"/lib/lib{stdc++,gomp,atomic,quadmath,itm,*san}.so*," TARGET "/sysroot/usr/{lib64,lib,share}/locale}";
/* Only the system's linker knows where the system's libraries find their own dependencies. The assembler
 * stays, since the compiler may write directives that an older one lacks. */
static const char replaced_by_system[] =
	"{" TARGET "/{sysroot,bin/ld*},bin/" TARGET "-ld*,libexec/gcc/*/*/ld}";

/* Prefers a version whose programs can use the system's libstdc++, since the others link it statically. */
static int choose_major(struct compiler_download *download, struct conda_client *client, const char *package,
			struct error *err)
{
	scoped(conda_packages) found = {0};
	int runtime = host_compiler_runtime_major(), newest = 0, newest_shared = 0;

	if (conda_search(client, ARGV(package), platform_of_machine(0), &found, err) < 0)
		return -1;
	vec_each (each, &found) {
		struct compiler candidate = {.major = version_of(each->version).part[0]};

		if (!compiler_fits(&candidate, download->limits))
			continue;
		if (candidate.major > newest)
			newest = candidate.major;
		if (candidate.major > newest_shared && candidate.major <= runtime)
			newest_shared = candidate.major;
	}
	download->major = newest_shared ?: newest;
	return newest ? 0 : error_set(err, "conda-forge has no g++ %d or older", download->limits->gcc_max);
}

static int remove_matching(const char *tree, const char *pattern, struct error *err)
{
	scoped(strv) paths = {0};

	path_glob(&paths, tree, pattern);
	vec_each (path, &paths)
		if (folder_remove(*path, err) < 0)
			return -1;
	return 0;
}

/* Writes bin/g++-MAJOR and bin/gcc-MAJOR, which add `options` to the command. */
static int write_wrappers(const struct compiler_download *download, const char *options, struct error *err)
{
	scoped(strv) found = {0};

	path_glob(&found, download->tree, "bin/" TARGET "-g++");
	if (!found.len)
		return error_set(err, "conda's package has no g++");

	const char *real = path_name(found.items[0]);

	for (const char *const *name = ARGV("g++", "gcc"); *name; name++) {
		auto_free char *path = xasprintf("%s/bin/%s-%d", download->tree, *name, download->major);
		auto_free char *script = xasprintf("#!/bin/sh\nexec \"${0%%/*}/%.*s%s\"%s \"$@\"\n",
						   (int)(strlen(real) - strlen("g++")), real, *name, options);

		if (file_create(path, script, strlen(script), 0777, err) < 0)
			return -1;
	}
	return 0;
}

static int adapt_to_system(const struct compiler_download *download, struct error *err)
{
	auto_free char *multiarch = host_compiler_multiarch();
	auto_free char *options =
		xasprintf(" --sysroot=/ -idirafter /usr/include/%s -B/usr/lib/%s/", multiarch, multiarch);
	/* A system with no development files at all can still compile against conda's C library. */
	bool uses_system = host_compiler_system_can_link();

	if (remove_matching(download->tree, always_removed, err) < 0 ||
	    (uses_system && remove_matching(download->tree, replaced_by_system, err) < 0) ||
	    host_compiler_link_runtime(download->tree, uses_system ? download->major : INT_MAX, err) < 0)
		return -1;
	return write_wrappers(download, uses_system ? options : "", err);
}

int host_compiler_from_conda(struct compiler_download *download, struct error *err)
{
	auto_free char *package = xasprintf("gxx_impl_%s", platform_of_machine(0)->conda ?: "linux-aarch64");
	scoped(conda_client) client = {.channel = xstrdup(download->channel), .reporter = download->reporter};

	if (choose_major(download, &client, package, err) < 0)
		return -1;

	auto_free char *spec = xasprintf("%s=%d", package, download->major);
	auto_free char *cache = path_join(download->work, "packages");

	download->tree = path_join(download->work, "environment");
	report(download->reporter, "downloading g++ %d from conda-forge (about 135 MB)", download->major);
	if (folder_make(cache, err) < 0 ||
	    conda_create(&client, download->tree, spec, platform_of_machine(0), cache, err) < 0)
		return -1;
	return adapt_to_system(download, err);
}
