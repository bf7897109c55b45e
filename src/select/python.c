#include "select/python.h"
#include "base/path.h"
#include "base/text.h"
#include "select/pin.h"

static char *find_environment(void)
{
	const char *active = setting("VIRTUAL_ENV") ?: setting("CONDA_PREFIX");

	if (active)
		return xstrdup(active);
	if (path_is_folder(".venv"))
		return path_absolute(".venv");

	auto_free char *pin = pin_find();
	auto_free char *project = pin ? path_parent(pin) : NULL;

	return project && path_holds(project, ".venv") ? path_join(project, ".venv") : NULL;
}

void python_site_packages(struct strv *folders)
{
	auto_free char *environment = find_environment();

	if (environment)
		path_glob(folders, environment, "lib/python3*/site-packages");
}

char *python_nvidia_wheels(void)
{
	scoped(strv) sites = {0};

	python_site_packages(&sites);
	vec_each (site, &sites)
		if (path_holds(*site, "nvidia"))
			return path_join(*site, "nvidia");
	return NULL;
}
