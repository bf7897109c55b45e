#include "doctor/build_folders.h"
#include "base/file.h"
#include "base/path.h"
#include "host/toolkit.h"
#include "select/build_folder.h"
#include "select/pin.h"
#include "shell/refresh.h"

#include <dirent.h>

/* A project may hold a data set, and a home may be pinned. */
enum {
	MAX_FOLDERS = 4000,
	MAX_ENTRIES = 2000
};

struct survey {
	const struct builds_toolkit *toolkit;
	struct findings *findings;
	const char *project, *here;
};

/* What `cudaenv add` calls the library that a header or a library file belongs to, or NULL. */
static const char *library_of(const char *path)
{
	static const char *const names[] = {"cublas", "cufft", "curand",    "cusolver", "cusparse", "cudart",
					    "cupti",  "nvrtc", "nvjitlink", "nvjpeg",   "npp"};
	const char *name = path_name(path), *stem = text_after(name, "lib") ?: name;

	library_each (i)
		if (text_matches(name, library_table[i].files))
			return library_table[i].name;
	for (size_t i = 0; i < COUNT(names); i++)
		if (text_after_nocase(stem, names[i]))
			return names[i];
	return NULL;
}

/* The toolkit that holds a file, or NULL. Libraries in /usr do not say which CUDA they are for. */
static char *toolkit_around(const char *path)
{
	auto_free char *folder = realpath(path, NULL);

	for (char *slash; folder && (slash = strrchr(folder, '/')) > folder;) {
		*slash = '\0';
		if (path_holds(folder, "bin") && toolkit_version(folder).count)
			return take(folder);
	}
	return NULL;
}

/* The link commands; NULL if they are not known. */
static char *read_link_commands(const struct build_folder *folder)
{
	auto_free char *ninja = file_text(folder->path, "build.ninja");
	auto_free char *list = ninja ? NULL : file_text(folder->path, "CMakeFiles/TargetDirectories.txt");
	scoped(strv) targets = {0};
	struct strbuf commands = {0};

	strv_split(&targets, list, "\n");
	vec_each (target, &targets) {
		auto_free char *command = file_text(*target, "link.txt");
		auto_free char *libraries = file_text(*target, "linkLibs.rsp");

		strbuf_printf(&commands, "%s%s", command ?: "", libraries ?: "");
	}
	return ninja ? take(ninja) : commands.data;
}

static void check_libraries(const struct survey *survey, const struct build_folder *folder)
{
	auto_free char *commands = read_link_commands(folder);
	scoped(strv) lines = {0};
	scoped(strv) taken = {0};
	scoped(strv) names = {0};

	text_lines(&lines, folder->cache);
	vec_each (line, &lines) {
		const char *path = text_matches(*line, "[A-Za-z_]*:*=/*") ? strchr(*line, '=') + 1 : NULL;
		const char *library = path ? library_of(path) : NULL;

		/* CMake looks up every library of the toolkit, whether or not the project uses it. */
		if (!library || (commands && text_after(*line, "CUDA_") && !strstr(commands, path)) ||
		    build_folder_path_is_in(path, survey->toolkit->path))
			continue;

		auto_free char *other = toolkit_around(path);
		auto_free char *own = xasprintf("%s/lib64/%s", survey->toolkit->path, path_name(path));

		if (!other)
			continue;

		auto_free char *entry =
			xasprintf("%s (CUDA %s)", path, version_text(toolkit_version(other)).text);

		strv_add_unique(&taken, entry);
		if (!path_exists(own) && survey->toolkit->spec)
			strv_add_unique(&names, library);
	}
	if (!taken.len)
		return;

	auto_free char *list = strv_join(&taken, ", ");
	auto_free char *lacking = strv_join(&names, " ");
	auto_free char *refresh = refresh_command(folder, survey->toolkit->spec, survey->here);

	findings_add(survey->findings, "foreign-library-in-cache", SEVERITY_WARNING,
		     xasprintf("%s builds with CUDA %s, but its cache took from another toolkit: %s",
			       folder->path, version_text(survey->toolkit->cuda).text, list),
		     names.len ? xasprintf("cudaenv add %s && %s", lacking, refresh) : take(refresh));
}

/* A source folder with a pin of its own is another project. */
static bool is_of_project(const struct survey *survey, const struct build_folder *folder)
{
	auto_free char *source = folder->source ? realpath(folder->source, NULL) : NULL;

	if (!source || !path_below(source, survey->project))
		return path_below(folder->path, survey->project);
	while (!text_is(source, survey->project) && !path_holds(source, PIN_NAME))
		text_replace(&source, path_parent(source));
	return text_is(source, survey->project);
}

/* Returns whether `path` is a build folder. */
static bool check_folder(const struct survey *survey, const char *path)
{
	scoped(build_folder) folder = {0};

	if (!build_folder_open(&folder, path) || !is_of_project(survey, &folder))
		return folder.tool;
	if (!build_folder_is_stale(&folder, survey->toolkit->path, survey->toolkit->cuda)) {
		if (folder.cache && survey->toolkit->path)
			check_libraries(survey, &folder);
		return true;
	}

	auto_free char *old = build_folder_describe(&folder);

	findings_add(survey->findings, folder.cache ? "stale-cmake-cache" : "stale-meson-build",
		     SEVERITY_WARNING,
		     xasprintf(folder.cache ? "%s still builds with %s until 'cmake --fresh', which forgets "
					      "its -D options"
					    : "%s is set up for %s, and would mix two toolkits",
			       path, old),
		     refresh_command(&folder, survey->toolkit->spec, survey->here));
	return true;
}

static void add_subfolders(struct strv *folders, const char *path)
{
	DIR *stream = opendir(path);
	const struct dirent *entry;

	for (int seen = 0; stream && seen < MAX_ENTRIES && (entry = readdir(stream)); seen++)
		if (entry->d_type != DT_REG &&
		    !text_matches(entry->d_name, ". .. .git node_modules __pycache__"))
			strv_add_owned(folders, path_join(path, entry->d_name));
	if (stream)
		closedir(stream);
}

static bool is_worth_entering(const char *path)
{
	auto_free char *target = path_link_target(path);

	return !target && !path_holds(path, PIN_NAME) && !path_holds(path, "pyvenv.cfg") &&
	       !path_holds(path, "conda-meta");
}

void builds_check(const struct builds_toolkit *toolkit, struct findings *findings)
{
	auto_free char *pin = pin_find();
	auto_free char *here = path_absolute(".");
	auto_free char *project = pin ? path_parent(pin) : xstrdup(here);
	auto_free char *parent = path_parent(project);
	const struct survey survey = {toolkit, findings, project, here};
	scoped(strv) inside = {0};
	scoped(strv) beside = {0};

	/* Nearest first, so that the limit cuts off only what lies deep. */
	check_folder(&survey, project);
	add_subfolders(&inside, project);
	for (size_t i = 0; i < inside.len && i < MAX_FOLDERS; i++)
		if (!check_folder(&survey, inside.items[i]) && is_worth_entering(inside.items[i]))
			add_subfolders(&inside, inside.items[i]);
	add_subfolders(&beside, parent);
	vec_each (path, &beside)
		if (!text_is(*path, project))
			check_folder(&survey, *path);
}
