/* The default locations on Windows. */
#include "base/os/registry_windows.h"
#include "base/path.h"
#include "base/text.h"
#include "select/roots.h"

/* Any user can make a folder in ProgramData, so none is trusted unless CUDAENV_SHARED names it. */
const char roots_shared[] = "";

static char *in_local_data(const char *name)
{
	const char *local = setting("LOCALAPPDATA"), *home = setting(OS_HOME);

	return local ? path_join(local, name) : home ? xasprintf("%s/AppData/Local/%s", home, name) : NULL;
}

/* An IDE may start shims without CUDAENV_ROOT. */
char *roots_own(const char *shim_root)
{
	scoped(strv) shared = {0};

	strv_split(&shared, shim_root ? setting("CUDAENV_SHARED") : NULL, OS_LIST);
	vec_each (root, &shared)
		if (path_same(*root, shim_root))
			return in_local_data("cudaenv");
	return xstrdup(shim_root) ?: in_local_data("cudaenv");
}

char *roots_cache(void)
{
	auto_free char *cache = in_local_data("cudaenv/cache");

	return cache ? path_absolute(cache) : NULL;
}

char *roots_system_link(void)
{
	scoped(registry_text) chosen = {0};
	struct error ignored;

	if (registry_read(REGISTRY_USER_VARIABLES, "CUDA_PATH", &chosen, &ignored) < 0 || !chosen.text)
		return xstrdup("");
	return path_is_absolute(chosen.text) ? path_absolute(chosen.text) : xstrdup("");
}

const char *roots_system_link_name(const char *link)
{
	(void)link;
	return "CUDA_PATH";
}
