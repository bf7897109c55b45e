#include "base/path.h"
#include "base/text.h"
#include "select/python_layout.h"

#include <dirent.h>
#include <errno.h>

enum {
	MOST_LINKS = 8
};

/* `library` is "python3.11". Debian's and Red Hat's pip write below /usr/local for the Python of /usr. */
static void add_sites(struct python *python, const char *folder, const char *library, bool with_user)
{
	const char *home = setting("HOME"), *base = setting("PYTHONUSERBASE");

	if (with_user && (base || home) && !setting("PYTHONNOUSERSITE"))
		strv_add_owned(&python->sites, xasprintf("%s%s/lib/%s/site-packages", base ?: home,
							 base ? "" : "/.local", library));
	if (text_is(folder, "/usr") || text_is(folder, "/")) {
		const char *system = setting("CUDAENV_SYSROOT") ?: "";

		strv_add_owned(&python->sites,
			       xasprintf("%s/usr/local/lib/%s/dist-packages", system, library));
		strv_add_owned(&python->sites,
			       xasprintf("%s/usr/local/lib/%s/site-packages", system, library));
		strv_add_owned(&python->sites,
			       xasprintf("%s/usr/local/lib64/%s/site-packages", system, library));
	} else {
		strv_add_owned(&python->sites, xasprintf("%s/lib/%s/site-packages", folder, library));
	}
	python->version = version_cut(version_of(library + strlen("python")), 2);
}

/* conda keeps a link python3.1 beside python3.11, so the highest number counts. */
static char *find_library(const char *folder)
{
	auto_free char *lib = path_join(folder, "lib");
	DIR *stream = opendir(lib);
	char *best = NULL;

	for (const struct dirent *entry; stream && (entry = readdir(stream));)
		if (text_after(entry->d_name, "python3") && (!best || strverscmp(entry->d_name, best) > 0))
			text_replace(&best, xstrdup(entry->d_name));
	if (stream)
		closedir(stream);
	return best;
}

static bool open_virtual(struct python *python, const char *folder)
{
	scoped(strv) config = {0};

	if (!python_read_lines(folder, "pyvenv.cfg", &config))
		return false;

	const char *home = python_config_value(&config, "home");
	struct version version = version_of(python_config_value(&config, "version_info"));

	if (!version.count)
		version = version_of(python_config_value(&config, "version"));

	/* From 3.13, a free-threaded Python's folder ends in 't', which pyvenv.cfg does not record. */
	auto_free char *library = version.count > 1 && version.part[1] < 13
					  ? xasprintf("python%s", version_text(version_cut(version, 2)).text)
					  : find_library(folder);
	auto_free char *base = path_parent(home);

	python->folder = xstrdup(folder);
	if (library)
		add_sites(python, folder, library, false);
	if (library && *home &&
	    strcasecmp(python_config_value(&config, "include-system-site-packages"), "true") == 0)
		add_sites(python, base, library, true);
	return true;
}

/* The target of bin/python3 gives the version by its name, and the installation by its location. */
static bool open_installation(struct python *python, const char *bin)
{
	auto_free char *program = path_join(bin, "python3");

	for (int links = 0; links < MOST_LINKS && !text_matches(path_name(program), "python3.[0-9]*");
	     links++) {
		auto_free char *target = path_link_target(program);

		if (!target && errno != EINVAL)
			return false;
		if (!target)
			break;

		auto_free char *joined = xasprintf("%s/../%s", program, target);

		text_replace(&program, path_normalize(*target == '/' ? target : joined));
	}

	auto_free char *above = xasprintf("%s/../..", program);

	python->folder = path_absolute(above);

	auto_free char *library = text_matches(path_name(program), "python3.[0-9]*")
					  ? xstrdup(path_name(program))
					  : find_library(python->folder);

	if (library)
		add_sites(python, python->folder, library, true);
	return true;
}

void python_open_folder(struct python *python, const char *folder)
{
	auto_free char *bin = path_join(folder, "bin");

	if (open_virtual(python, folder) || open_installation(python, bin))
		return;

	auto_free char *library = find_library(folder);

	python->folder = xstrdup(folder);
	if (library)
		add_sites(python, folder, library, false);
}

/* pyenv's shim runs the version that a variable, the project or pyenv's global setting names. */
static bool open_pyenv(struct python *python, const char *root)
{
	scoped(strv) names = {0};
	scoped(strv) versions = {0};

	strv_split(&names, setting("PYENV_VERSION"), ":");

	auto_free char *project = names.len ? NULL : python_find_above(NULL, ".python-version");

	if (!names.len)
		python_read_lines(project ?: root, project ? ".python-version" : "version", &names);
	/* A project's file may only choose among the versions that pyenv has installed. */
	if (!names.len || text_matches(names.items[0], "system .* */../* */.. /*"))
		return false;

	auto_free char *folder = xasprintf("%s/versions/%s", root, names.items[0]);
	auto_free char *pattern = xasprintf("versions/%s.*", version_text(version_of(names.items[0])).text);

	/* "3.11" stands for the newest 3.11.x. */
	if (version_of(names.items[0]).count == 2)
		path_glob(&versions, root, pattern);
	vec_each (version, &versions)
		if (strverscmp(*version, folder) > 0)
			text_replace(&folder, xstrdup(*version));
	python_open_folder(python, folder);
	return true;
}

bool python_open_on_path(struct python *python)
{
	scoped(strv) entries = {0};

	strv_split(&entries, setting("PATH"), ":");
	vec_each (entry, &entries) {
		auto_free char *bin = path_normalize(*entry);
		auto_free char *folder = path_parent(bin);

		if (text_matches(bin, "/*pyenv/shims") && open_pyenv(python, folder))
			return true;
		if (text_matches(bin, "/usr/bin /bin") && open_installation(python, bin))
			return true;
		if (!text_matches(bin, "/*/bin") || !path_holds(bin, "python3"))
			continue;
		python_open_folder(python, folder);
		return true;
	}
	return false;
}

bool python_is_no_project(const char *folder)
{
	return text_matches(folder, "/tmp /var/tmp") || text_is(folder, setting("HOME"));
}

char *python_program(const struct python *python)
{
	return path_join(python->folder, "bin/python3");
}
