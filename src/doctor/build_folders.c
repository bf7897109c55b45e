#include "doctor/build_folders.h"
#include "base/path.h"
#include "select/build_folder.h"
#include "select/pin.h"
#include "select/selection.h"
#include "shell/cuda_library.h"
#include "shell/guard.h"
#include "shell/refresh.h"
#include "shell/shell.h"
#include "shell/view.h"

#include <dirent.h>
#include <sys/stat.h>

/* Limits on the search: a project may hold a large data set, and a home folder may have a pin. */
enum {
	MAX_FOLDERS = 4000,
	MAX_ENTRIES = 2000
};

struct survey {
	const struct builds_toolkit *toolkit;
	char *here, *project;
	char *view;               /* of the toolkit; may be NULL */
	VEC(struct build_folder); /* the project's */
	bool is_cut_short;
};

static void survey_clear(struct survey *survey)
{
	vec_each (folder, survey)
		build_folder_clear(folder);
	free(survey->items);
	free(survey->here);
	free(survey->project);
	free(survey->view);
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
static bool check_folder(struct survey *survey, const char *path)
{
	scoped(build_folder) folder = {0};

	if (!build_folder_open(&folder, path))
		return false;
	if (is_of_project(survey, &folder))
		*vec_push(survey) = take(folder);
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

static char *find_view(const struct builds_toolkit *toolkit)
{
	scoped(roots) roots = {0};
	scoped(selection) selection = {0};
	struct error ignored;

	if (!toolkit->spec || !toolkit->path || roots_init(&roots, NULL, &ignored) < 0 ||
	    selection_need_prefix(&roots, toolkit->spec, &selection, &ignored) < 0)
		return NULL;
	return view_prepare(&selection.prefix);
}

static void survey_init(struct survey *survey, const struct builds_toolkit *toolkit)
{
	auto_free char *pin = pin_find();
	scoped(strv) inside = {0};
	scoped(strv) beside = {0};

	*survey = (struct survey){toolkit, path_absolute("."), pin ? path_parent(pin) : path_absolute(".")};

	auto_free char *parent = path_parent(survey->project);

	/* Search breadth-first, so that the limit skips only deeply nested folders. */
	check_folder(survey, survey->project);
	add_subfolders(&inside, survey->project);
	for (size_t i = 0; i < inside.len && i < MAX_FOLDERS; i++)
		if (!check_folder(survey, inside.items[i]) && is_worth_entering(inside.items[i]))
			add_subfolders(&inside, inside.items[i]);
	survey->is_cut_short = inside.len > MAX_FOLDERS;
	add_subfolders(&beside, parent);
	vec_each (path, &beside)
		if (!text_is(*path, survey->project))
			check_folder(survey, *path);
	survey->view = survey->len ? find_view(toolkit) : NULL;
}

static bool is_stale(const struct survey *survey, const struct build_folder *folder)
{
	return build_folder_is_stale(folder, survey->toolkit->path, survey->toolkit->cuda);
}

static void report_stale(const struct survey *survey, const struct build_folder *folder,
			 struct findings *findings)
{
	auto_free char *old = build_folder_describe(folder);
	const char *until = folder->cache && !survey->view
				    ? " until 'cmake --fresh', which discards its -D options"
				    : ", and must be configured again";

	findings_add(findings, folder->cache ? "stale-cmake-cache" : "stale-meson-build", SEVERITY_WARNING,
		     xasprintf("%s %s %s%s", folder->path,
			       folder->cache ? "still builds with" : "is set up for", old, until),
		     refresh_command(folder, survey->toolkit->spec, survey->view, survey->here));
}

/*
 * The entries CUDA_* are left to the guard: CMake looks up every library, whether or not the build uses it.
 */
static void report_libraries(const struct survey *survey, const struct build_folder *folder,
			     struct findings *findings)
{
	const struct builds_toolkit *toolkit = survey->toolkit;
	auto_free char *build = shell_word(folder->path);
	scoped(strv) lines = {0};

	text_lines(&lines, folder->cache);
	vec_each (line, &lines) {
		const char *path = strstr(*line, ":FILEPATH=/") ? strchr(*line, '=') + 1 : NULL;
		const char *name =
			path && !text_after(*line, "CUDA_") ? cuda_library_name(path_name(path)) : NULL;

		if (!name || build_folder_path_is_in(path, toolkit->path) ||
		    !cuda_library_toolkit(path).count)
			continue;

		auto_free char *entry = xstrndup(*line, strcspn(*line, ":"));
		auto_free char *quoted = shell_word(entry);
		auto_free char *own = xasprintf("%s/lib64/%s", toolkit->path, path_name(path));
		auto_free char *add = path_exists(own) ? NULL : xasprintf("cudaenv add %s && ", name);

		/* With no spec, since `add` may select another prefix. */
		findings_add(findings, "foreign-library-in-cache", SEVERITY_WARNING,
			     xasprintf("%s builds with CUDA %s, but takes %s from CUDA %s", folder->path,
				       version_text(toolkit->cuda).text, path,
				       version_text(cuda_library_toolkit(path)).text),
			     xasprintf("%scudaenv exec -- cmake -U %s %s", add ?: "", quoted, build));
	}
}

void builds_check(const struct builds_toolkit *toolkit, struct findings *findings)
{
	scoped(survey) survey = {0};
	size_t before = findings->len;

	survey_init(&survey, toolkit);
	vec_each (folder, &survey)
		if (is_stale(&survey, folder))
			report_stale(&survey, folder, findings);
		else if (folder->cache && toolkit->path && toolkit->spec)
			report_libraries(&survey, folder, findings);
	if (findings->len > before && survey.is_cut_short)
		findings_advise(findings, "more-build-folders", SEVERITY_WARNING,
				xasprintf("there may be more: only the first %d folders of %s were searched",
					  MAX_FOLDERS, survey.project),
				xstrdup("a build in any other stale folder stops, and prints the command "
					"that reconfigures it"));
}

static bool was_used(const struct build_folder *folder, char *const *command, time_t since)
{
	static const char *const traces[] = {"CMakeFiles", "CMakeFiles/cmake.check_cache", ".ninja_log"};
	scoped(strv) words = {0};
	struct stat info;

	for (size_t i = 0; i < COUNT(traces); i++) {
		auto_free char *path = path_join(folder->path, traces[i]);

		if (stat(path, &info) == 0 && info.st_mtim.tv_sec >= since)
			return true;
	}
	/* Ninja leaves no trace when it has nothing to do. The command may be a line for a shell. */
	for (; *command; command++)
		strv_split(&words, *command, " \t\n;&|()'\"");
	vec_each (word, &words)
		if (path_same(*word, folder->path))
			return true;
	return path_same(".", folder->path);
}

int builds_check_used(const struct prefix *prefix, char *const *command, time_t since, struct error *err)
{
	scoped(survey) survey = {0};

	if (!prefix->name || guard_is_off())
		return 0;

	const struct builds_toolkit toolkit = {prefix->name, prefix->path, prefix->receipt.plan.cuda};

	survey_init(&survey, &toolkit);
	vec_each (folder, &survey) {
		if (!is_stale(&survey, folder) || !was_used(folder, command, since))
			continue;

		auto_free char *old = build_folder_describe(folder);

		error_set(err, "%s did not build anything: %s is configured with %s", prefix->name,
			  folder->path, old);
		return error_hint(err, "give each version a build folder of its own, such as "
				       "'build-$CUDAENV_VERSION'");
	}
	return 0;
}
