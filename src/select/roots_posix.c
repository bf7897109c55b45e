/* The default locations on Linux. */
#include "base/path.h"
#include "base/text.h"
#include "select/roots.h"

#include <sys/stat.h>
#include <unistd.h>

const char roots_shared[] = "/opt/cudaenv";

static bool is_mine(const char *path)
{
	struct stat info;

	return stat(path, &info) == 0 && info.st_uid == geteuid();
}

char *roots_own(const char *shim_root)
{
	const char *data = setting("XDG_DATA_HOME"), *home = setting("HOME");

	/* cron and IDEs start shims without the CUDAENV_ROOT that their data directory was created with. */
	if (shim_root && is_mine(shim_root))
		return xstrdup(shim_root);
	if (geteuid() == 0)
		return xstrdup(roots_shared);
	if (data && *data == '/')
		return path_join(data, "cudaenv");
	return home ? path_join(home, ".local/share/cudaenv") : xstrdup(shim_root);
}

char *roots_system_link(void)
{
	return path_absolute(setting("CUDAENV_LINK") ?: "/usr/local/cuda");
}

const char *roots_system_link_name(const char *link)
{
	return link;
}

char *roots_cache(void)
{
	const char *cache = setting("XDG_CACHE_HOME"), *home = setting("HOME");

	if (cache && *cache == '/')
		return path_join(cache, "cudaenv");
	return home && *home == '/' ? path_join(home, ".cache/cudaenv") : NULL;
}
