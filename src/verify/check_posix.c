/* What verify tries on Linux. */
#include "base/path.h"
#include "host/elf.h"
#include "verify/check_run.h"

/* Adds the sonames of the libraries that match: the names by which programs ask for them. */
static void add_sonames(const char *folder, const char *pattern, struct strv *sonames)
{
	scoped(strv) paths = {0};

	path_glob(&paths, folder, pattern);
	vec_each (path, &paths) {
		scoped(elf) elf = {0};
		struct error ignored;

		strv_add_unique(sonames, elf_read(*path, &elf, &ignored) == 0 && elf.soname
						 ? elf.soname
						 : path_name(*path));
	}
}

char *check_run_find_library(const struct prefix *prefix, int library, struct strv *names)
{
	char *folder = prefix_library_folder(prefix->path);
	auto_free char *pattern =
		xasprintf("%s.so{.*,}", library < 0 ? "libcublas" : library_table[library].shared);

	add_sonames(folder, pattern, names);
	if (names->len && (library < 0 || library == LIBRARY_CUDNN))
		add_sonames(folder, library < 0 ? "libcublasLt.so.*" : "libcudnn_*.so.*", names);
	return folder;
}

int check_compiler(struct check_run *check_run, struct error *err)
{
	return check_kernel(check_run, err);
}
