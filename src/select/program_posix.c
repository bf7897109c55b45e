/* A shim is a symbolic link to cudaenv-shim. */
#include "base/file.h"
#include "base/path.h"
#include "select/program.h"
#include "select/shim_origin.h"

#include <errno.h>
#include <sys/auxv.h>
#include <unistd.h>

bool program_is_shim(const char *path)
{
	auto_free char *real = realpath(path, NULL);

	return real && (text_ends(real, "cudaenv-shim") || path_same(real, "/proc/self/exe"));
}

bool program_only_hands_on(const char *nvcc)
{
	auto_free char *real = realpath(nvcc, NULL);

	return real && text_matches(real, "*cudaenv-shim *ccache");
}

char *program_shim_root(void)
{
	const char *started_as = (const char *)getauxval(AT_EXECFN); /* NOLINT(performance-no-int-to-ptr) */
	bool is_origin = started_as && text_ends(started_as, "/" SHIM_ORIGIN);
	auto_free char *self = is_origin ? xstrdup(started_as) : path_of_self();
	auto_free char *shims = path_parent(self);

	return is_origin || text_is(path_name(self), SHIM_COPY) ? path_parent(shims) : NULL;
}

bool program_leads_to(const char *path, const char *shim)
{
	auto_free char *target = path_link_target(path);

	return text_is(target, shim);
}

bool program_is_own_link(const char *path)
{
	return program_leads_to(path, SHIM_COPY);
}

int program_link(const char *path, const char *shim, struct error *err)
{
	if (symlink(shim, path) == 0)
		return 0;
	return errno == EEXIST ? file_replace_link(path, shim, err)
			       : error_from_errno(err, "cannot create '%s'", path);
}
