/* The parts of the system that a downloaded compiler builds on. */
#include "base/file.h"
#include "base/path.h"
#include "host/system.h"
#include "ops/host_compiler_download.h"

#include <sys/utsname.h>

#define LIBSTDCXX "libstdc++.so.6"

char *host_compiler_multiarch(void)
{
	struct utsname system = {0};

	uname(&system);
	return xasprintf("%s-linux-gnu", text_is(system.machine, "ppc64le") ? "powerpc64le" : system.machine);
}

bool host_compiler_system_can_link(void)
{
	auto_free char *assembler = path_find("as");
	auto_free char *linker = path_find("ld");

	return assembler && linker && path_exists("/usr/include/stdio.h");
}

static char *find_system_library(const char *soname)
{
	auto_free char *multiarch = host_compiler_multiarch();
	auto_free char *debian = path_join("/usr/lib", multiarch);

	for (const char *const *folder = (const char *const[]){debian, "/usr/lib64", "/usr/lib", NULL};
	     *folder; folder++)
		if (path_holds(*folder, soname))
			return path_join(*folder, soname);
	return NULL;
}

int host_compiler_runtime_major(void)
{
	auto_free char *library = find_system_library(LIBSTDCXX);

	return system_libstdcxx_gcc(library);
}

int host_compiler_link_runtime(const char *tree, int major, struct error *err)
{
	static const char *const sonames[] = {LIBSTDCXX,          "libgomp.so.1", "libatomic.so.1",
					      "libquadmath.so.0", "libitm.so.1",  "libubsan.so.1",
					      "liblsan.so.0"};
	scoped(strv) archives = {0};

	path_glob(&archives, tree, "lib/gcc/*/*/libgcc.a");
	vec_each (archive, &archives)
		for (size_t i = 0; i < COUNT(sonames); i++) {
			auto_free char *folder = path_parent(*archive);
			auto_free char *link =
				xasprintf("%s/%.*s.so", folder, (int)strcspn(sonames[i], "."), sonames[i]);
			auto_free char *library = find_system_library(sonames[i]);
			bool too_old =
				text_is(sonames[i], LIBSTDCXX) && host_compiler_runtime_major() < major;

			if (file_remove(link, err) < 0 ||
			    (library && !too_old && file_replace_link(link, library, err) < 0))
				return -1;
		}
	return 0;
}

void compiler_download_clear(struct compiler_download *download)
{
	free(take(download->tree));
}
