#include "select/caller.h"
#include "base/file.h"
#include "base/path.h"
#include "select/parent.h"
#include "select/pin.h"

#include <unistd.h>

#define SOURCE_NOTE "cudaenv-source"
enum {
	MAX_NESTED_BUILDS = 4
};

/* The tool's own folder for trial compiles that `folder` is in, or NULL. */
static char *find_scratch(const char *folder)
{
	const char *at = strstr(folder, "/CMakeFiles/") ?: strstr(folder, "/meson-private");

	return at ? xstrndup(folder, (size_t)(strchrnul(at + 1, '/') - folder)) : NULL;
}

/* CMake enters the folder of its compiler test to start us, and returns a moment later. */
static char *parent_folder(void)
{
	char *cwd = parent_link("cwd");

	for (int waited_ms = 0; cwd && strstr(cwd, "/CompilerId") && waited_ms < 2000; waited_ms++) {
		usleep(1000);
		text_replace(&cwd, parent_link("cwd"));
	}
	return cwd;
}

/* If the parent is CMake or Meson: the source folder among its arguments, or else its working directory. */
static char *source_of_parent(void)
{
	scoped(strv) name = {0};
	scoped(strv) words = {0};

	parent_words("comm", &name);
	if (!name.len || !text_matches(name.items[0], "*cmake* meson*"))
		return NULL;

	const char *project_file = text_after(name.items[0], "meson") ? "meson.build" : "CMakeLists.txt";
	auto_free char *cwd = parent_folder();
	auto_free char *scratch = cwd ? find_scratch(cwd) : NULL;

	if (!cwd || scratch)
		return NULL;
	parent_words("cmdline", &words);
	for (size_t i = 1; i < words.len; i++) {
		const char *word = words.items[i] + (text_matches(words.items[i], "-[SH]*") ? 2 : 0);
		auto_free char *folder = path_is_absolute(word) ? xstrdup(word) : path_join(cwd, word);

		if (*word && !text_is(words.items[i - 1], "-B") && path_holds(folder, project_file))
			return realpath(folder, NULL);
	}
	return take(cwd);
}

/*
 * Until a folder has been configured, only the tool's command line names its source. The tool runs its first
 * trial compile itself and the later ones through make, so the first leaves a note for the others.
 */
static char *source_of_trial(const char *scratch)
{
	auto_free char *note = path_join(scratch, SOURCE_NOTE);
	auto_free char *noted = file_text(NULL, note);
	auto_free char *source = source_of_parent();
	struct error ignored;

	if (!source)
		return noted && path_is_absolute(noted) ? take(noted) : NULL;
	if (text_is(source, noted) || file_replace(note, source, strlen(source), 0666, &ignored) == 0)
		return take(source);
	return NULL;
}

/*
 * Goes up from `start` to a pin, and jumps from a build folder to its source folder. Returns the pin's
 * folder.
 */
static char *find_pinned(const char *start, int nested, struct build_folder *build)
{
	auto_free char *folder = xstrdup(start);
	scoped(build_folder) outer = {0};

	for (;; text_replace(&folder, path_parent(folder))) {
		struct build_folder *here = build->tool ? &outer : build;
		bool leads_away = build_folder_open(here, folder) && here->source &&
				  path_is_absolute(here->source) && !text_is(here->source, folder) &&
				  nested < MAX_NESTED_BUILDS;

		if (path_holds(folder, PIN_NAME))
			return take(folder);

		char *pinned = leads_away ? find_pinned(here->source, nested + 1, build) : NULL;

		if (pinned || path_is_top(folder))
			return pinned;
	}
}

/* Both tools run every command of a build in a folder that has one of these. */
static bool runs_in_build(void)
{
	return path_exists("CMakeFiles") || path_exists("meson-info");
}

bool caller_find_build(struct build_folder *build)
{
	auto_free char *folder = getcwd(NULL, 0);
	auto_free char *scratch = folder ? find_scratch(folder) : NULL;

	/* CMake's trial compiles have build folders of their own, inside the real one. */
	if (scratch)
		text_replace(&folder, path_parent(scratch));
	while (folder && !build_folder_open(build, folder) && !path_is_top(folder))
		text_replace(&folder, path_parent(folder));
	return build->tool;
}

char *caller_find_source_of_build(void)
{
	scoped(build_folder) build = {0};

	return runs_in_build() && caller_find_build(&build) ? take(build.source) : NULL;
}

char *caller_find_pin_of_build(void)
{
	auto_free char *cwd = runs_in_build() ? getcwd(NULL, 0) : NULL;
	scoped(build_folder) build = {0};
	auto_free char *pinned = cwd ? find_pinned(cwd, 0, &build) : NULL;

	return pinned ? path_join(pinned, PIN_NAME) : NULL;
}

/* sccache's server first tries a compiler in a folder of its own, though with its client's variables. */
static char *folder_of_sccache_client(char *const *argv)
{
	const char *client = setting("PWD");
	size_t last = 0;

	while (argv[last + 1])
		last++;
	return text_ends(argv[last], "/testfile.c") && client && *client == '/' &&
			       caller_is_compiler_cache(argv)
		       ? xstrdup(client)
		       : NULL;
}

char *caller_find_project(char *const *argv, struct build_folder *build)
{
	auto_free char *cwd = getcwd(NULL, 0);
	auto_free char *scratch = cwd ? find_scratch(cwd) : NULL;
	/* The tools ask these two in whatever folder they were started in. */
	bool is_question = text_is(argv[1], "--version") || text_is(argv[1], "-v");
	auto_free char *source = scratch       ? source_of_trial(scratch)
				 : is_question ? source_of_parent()
					       : folder_of_sccache_client(argv);
	scoped(build_folder) unchecked = {0};
	char *pinned = source ? find_pinned(source, 0, &unchecked) : NULL;

	if (pinned || !cwd || !(scratch || runs_in_build()))
		return pinned;
	return find_pinned(cwd, 0, scratch || is_question ? &unchecked : build);
}

bool caller_is_compiler_cache(char *const *argv)
{
	while (*argv && !text_is(*argv, "-E"))
		argv++;

	auto_free char *parent = *argv ? parent_link("exe") : NULL;

	return parent && strstr(path_name(parent), "ccache");
}
