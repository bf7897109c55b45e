#include "base/file.h"
#include "base/path.h"
#include "select/program.h"
#include "select/shim_origin.h"

#include <sys/stat.h>
#include <unistd.h>

int shim_origin_record(const char *folder, const char *installed, struct error *err)
{
	auto_free char *link = path_join(folder, SHIM_ORIGIN);

	return program_leads_to(link, installed) ? 0 : file_replace_link(link, installed, err);
}

/* Compares its ctime, because package managers give a file the mtime of its build, or a fixed one. */
static bool was_installed_after(const char *installed, const struct stat *copy)
{
	struct stat info;

	return stat(installed, &info) == 0 && info.st_ctime >= copy->st_mtime;
}

bool shim_copy_is_outdated(const char *folder, const char *installed)
{
	auto_free char *path = path_join(folder, SHIM_COPY);
	auto_free char *link = path_join(folder, SHIM_ORIGIN);
	struct stat copy;

	if (stat(path, &copy) < 0 || copy.st_uid != geteuid())
		return false;
	return access(link, X_OK) < 0 || was_installed_after(installed, &copy);
}

/* Shims may be shared, so no user but their owner and root may decide what they run. */
static bool is_controlled_by(const char *program, uid_t owner)
{
	auto_free char *path = xstrdup(program);
	struct stat info;

	for (; path_is_absolute(path) && !path_is_top(path); text_replace(&path, path_parent(path)))
		if (lstat(path, &info) < 0 || S_ISLNK(info.st_mode) || (info.st_uid && info.st_uid != owner))
			return false;
	return path_is_top(path);
}

void shim_origin_follow(char **argv)
{
	auto_free char *self = path_of_self();
	auto_free char *folder = path_parent(self);
	auto_free char *link = path_join(folder, SHIM_ORIGIN);
	struct stat copy;

	if (!text_is(path_name(self), SHIM_COPY) || stat(self, &copy) < 0 ||
	    !was_installed_after(link, &copy))
		return;

	auto_free char *installed = path_link_target(link);

	/* Run it through the link, from which program_shim_root finds the data directory. */
	if (installed && !path_same(installed, self) && is_controlled_by(installed, copy.st_uid))
		execv(link, argv);
}
