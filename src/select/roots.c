#include "select/roots.h"
#include "base/path.h"
#include "base/text.h"

#include <sys/stat.h>
#include <unistd.h>

#define SYSTEM_ROOT "/opt/cudaenv"

static bool is_mine(const char *path)
{
	struct stat info;

	return stat(path, &info) == 0 && info.st_uid == geteuid();
}

static char *own_root(const char *shim_root)
{
	const char *data = setting("XDG_DATA_HOME"), *home = setting("HOME");

	if (setting("CUDAENV_ROOT"))
		return xstrdup(setting("CUDAENV_ROOT"));
	/* cron and IDEs start shims without the variable that made their root. */
	if (shim_root && is_mine(shim_root))
		return xstrdup(shim_root);
	if (geteuid() == 0)
		return xstrdup(SYSTEM_ROOT);
	if (data && *data == '/')
		return path_join(data, "cudaenv");
	return home ? path_join(home, ".local/share/cudaenv") : xstrdup(shim_root);
}

int roots_check_path(const char *path, struct error *err)
{
	auto_free char *shown = text_escape(path, strlen(path));

	if (strchr(path, ':') || text_has_control(path))
		return error_set(err, "'%s' has a colon or a control character, which PATH cannot hold",
				 shown);
	return 0;
}

int roots_init(struct roots *roots, const char *shim_root, struct error *err)
{
	auto_free char *own = own_root(shim_root);
	scoped(strv) named = {0};

	if (!own)
		return error_set(err, "neither CUDAENV_ROOT nor HOME is set");
	strv_add(&named, own);
	strv_split(&named, getenv("CUDAENV_SHARED") ?: SYSTEM_ROOT, ":");
	if (shim_root)
		strv_add(&named, shim_root);
	vec_each (root, &named) {
		auto_free char *absolute = path_absolute(*root);

		if (roots_check_path(absolute, err) < 0)
			return error_hint(err, "set CUDAENV_ROOT to another folder");
		if (!roots->all.len || !path_same(absolute, roots->all.items[0]))
			strv_add_unique(&roots->all, absolute);
	}
	roots->own = roots->all.items[0];
	return 0;
}

char *roots_global_path(const char *root)
{
	return path_join(root, "version");
}

char *roots_find_global(const struct roots *roots)
{
	vec_each (root, &roots->all)
		if (path_holds(*root, "version"))
			return roots_global_path(*root);
	return NULL;
}

char *roots_prefix_folder(const char *root, const char *name)
{
	return xasprintf("%s/versions/%s", root, name);
}

char *roots_system_link(void)
{
	return path_absolute(setting("CUDAENV_LINK") ?: "/usr/local/cuda");
}

void roots_release(struct roots *roots)
{
	strv_release(&roots->all);
	roots->own = NULL;
}
