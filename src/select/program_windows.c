/* A shim is a copy of cudaenv-shim.exe, known by the folder that it is in. */
#include "base/file.h"
#include "base/path.h"
#include "select/program.h"

static char *root_of_shim(const char *path)
{
	auto_free char *folder = path_parent(path);

	return path_holds(folder, SHIM_COPY) ? path_parent(folder) : NULL;
}

bool program_is_shim(const char *path)
{
	auto_free char *absolute = path_absolute(path);
	auto_free char *root = root_of_shim(absolute);

	return root || text_ends(absolute, "/no-toolkit/bin/nvcc.exe");
}

bool program_only_hands_on(const char *nvcc)
{
	return program_is_shim(nvcc);
}

char *program_shim_root(void)
{
	auto_free char *self = path_of_self();

	return root_of_shim(self);
}

static int read_shim(const char *path, const char *shim, struct strbuf *bytes, struct error *err)
{
	auto_free char *folder = path_parent(path);
	auto_free char *original = path_is_absolute(shim) ? xstrdup(shim) : path_join(folder, shim);

	return file_read(original, 64 * MIB, bytes, err);
}

bool program_leads_to(const char *path, const char *shim)
{
	scoped(strbuf) wanted = {0};
	scoped(strbuf) present = {0};
	struct error ignored;

	return file_read(path, 64 * MIB, &present, &ignored) == 0 &&
	       read_shim(path, shim, &wanted, &ignored) == 0 && present.len == wanted.len &&
	       memcmp(present.data, wanted.data, wanted.len) == 0;
}

/* Only a shim contains the string SHIM_COPY. */
bool program_is_own_link(const char *path)
{
	scoped(strbuf) bytes = {0};
	struct error ignored;

	return text_ends(path, OS_EXE) && file_read(path, 64 * MIB, &bytes, &ignored) == 0 &&
	       memmem(bytes.data, bytes.len, SHIM_COPY, sizeof(SHIM_COPY));
}

int program_link(const char *path, const char *shim, struct error *err)
{
	scoped(strbuf) bytes = {0};

	return read_shim(path, shim, &bytes, err) < 0 ? -1
						      : file_replace(path, bytes.data, bytes.len, 0777, err);
}
