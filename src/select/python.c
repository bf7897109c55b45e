#include "select/python.h"
#include "base/path.h"
#include "select/python_layout.h"

#include <fcntl.h>
#include <unistd.h>

bool python_read_lines(const char *folder, const char *name, struct strv *lines)
{
	auto_free char *path = path_join(folder, name);
	auto_fd int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	char text[4096] = "";

	if (fd < 0 || read(fd, text, sizeof(text) - 1) < 0)
		return false;
	text_lines(lines, text);
	return true;
}

const char *python_config_value(const struct strv *config, const char *key)
{
	vec_each (line, config) {
		const char *rest = text_after(*line, key);

		if (rest && rest[strspn(rest, " ")] == '=')
			return rest + strspn(rest, " =");
	}
	return "";
}

char *python_find_above(const char *start, const char *name)
{
	char *folder = start ? path_absolute(start) : getcwd(NULL, 0);

	while (folder && !path_holds(folder, name)) {
		text_replace(&folder, path_parent(folder));
		if (text_is(folder, ".") || path_is_top(folder) || python_is_no_project(folder))
			text_replace(&folder, NULL);
	}
	return folder;
}

static const char *active_environment(void)
{
	/* conda's base is active in every shell of its users, who have not chosen it for this project. */
	bool is_base = text_is(setting("CONDA_DEFAULT_ENV"), "base");

	return setting("VIRTUAL_ENV") ?: is_base ? NULL : setting("CONDA_PREFIX");
}

/* The nearest .venv, or what UV_PROJECT_ENVIRONMENT names in its place. NULL if there is none. */
static char *project_environment(void)
{
	const char *moved = setting("UV_PROJECT_ENVIRONMENT");

	if (moved && path_is_absolute(moved))
		return path_is_folder(moved) ? path_absolute(moved) : NULL;

	auto_free char *project = python_find_above(NULL, moved ?: ".venv");
	auto_free char *folder = project ? path_join(project, moved ?: ".venv") : NULL;

	return folder ? path_absolute(folder) : NULL;
}

void python_find(struct python *python)
{
	const char *chosen = setting(PYTHON_CHOICE), *active = active_environment();
	auto_free char *project = chosen || active ? NULL : project_environment();

	if (chosen) {
		python_open_folder(python, chosen);
		python->origin = PYTHON_COMMAND;
	} else if (active || project) {
		python_open_folder(python, active ?: project);
		python->origin = active ? PYTHON_ACTIVE : PYTHON_PROJECT;
	} else if (python_open_on_path(python)) {
		python->origin = PYTHON_ON_PATH;
	}
}

void python_choose(const char *folder)
{
	setenv(PYTHON_CHOICE, folder, 1);
}

bool python_is_trusted(const struct python *python)
{
	return python->origin == PYTHON_ACTIVE || python->origin == PYTHON_ON_PATH;
}

bool python_is_environment(const char *folder)
{
	return path_holds(folder, "pyvenv.cfg") || path_holds(folder, "conda-meta");
}

void python_clear(struct python *python)
{
	strv_clear(&python->sites);
	free(take(*python).folder);
}

char *python_wheels_folder(const struct python *python)
{
	vec_each (site, &python->sites)
		if (path_holds(*site, "nvidia"))
			return path_join(*site, "nvidia");
	return NULL;
}

char *python_nvidia_wheels(void)
{
	scoped(python) python = {0};

	python_find(&python);
	return python_wheels_folder(&python);
}
