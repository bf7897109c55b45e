/*
 * What gcc runs in place of the linker. A link that has no CUDA library is passed on as it is. A link that
 * has one gets a run path to the prefix. If the guard is on, the link fails when a library comes from another
 * toolkit.
 */
#include "base/environ.h"
#include "base/file.h"
#include "base/path.h"
#include "select/build_folder.h"
#include "select/program.h"
#include "shell/activation.h"
#include "shell/cuda_library.h"
#include "shell/guard.h"
#include "shell/view.h"

enum {
	MOST_RESPONSE_FILES = 64
};

struct link_line {
	struct strv folders;   /* of -L */
	struct strv libraries; /* each a path, or the file name that -l stands for */
	struct strv run_path;
	bool is_static; /* the output loads no libraries */
};

static void link_line_clear(struct link_line *line)
{
	strv_clear(&line->folders);
	strv_clear(&line->libraries);
	strv_clear(&line->run_path);
}

static void add_expanded(struct strv *words, const struct strv *arguments, int *files_left)
{
	vec_each (argument, arguments) {
		auto_free char *text =
			**argument == '@' && (*files_left)-- > 0 ? file_text(NULL, *argument + 1) : NULL;
		scoped(strv) inner = {0};

		if (!text) {
			strv_add(words, *argument);
			continue;
		}
		guard_split_response(&inner, text);
		add_expanded(words, &inner, files_left);
	}
}

/* The value of the option at `*word`, in the same word or in the next; NULL if it is another option. */
static const char *option_value(char ***word, const char *option)
{
	const char *rest = text_after(**word, option);
	bool is_long = option[2];

	if (rest && !*rest)
		return (*word)[1] ? *++*word : NULL;
	return rest && is_long ? text_after(rest, "=") : rest;
}

static void read_link_line(struct link_line *line, const struct strv *argv)
{
	scoped(strv) words = {0};
	bool wants_archives = false, has_loader = false;
	int files_left = MOST_RESPONSE_FILES;

	add_expanded(&words, argv, &files_left);
	vec_each (word, &words) {
		auto_free char *library = NULL;
		const char *value;

		if ((value = option_value(&word, "-L") ?: option_value(&word, "--library-path")))
			strv_add(&line->folders, value);
		else if ((value = option_value(&word, "-l") ?: option_value(&word, "--library")))
			library = *value == ':' ? xstrdup(value + 1)
						: xasprintf("lib%s%s", value, wants_archives ? ".a" : ".so");
		else if ((value = option_value(&word, "-rpath") ?: option_value(&word, "--rpath")))
			strv_split(&line->run_path, value, ":");
		else if (text_is(*word, "-Bstatic") || text_is(*word, "-static") ||
			 text_is(*word, "-Bdynamic"))
			wants_archives = !text_is(*word, "-Bdynamic");
		else if (text_is(*word, "-shared") || text_is(*word, "-dynamic-linker"))
			has_loader = true;
		else if (text_is(*word, "-o") || text_is(*word, "-soname"))
			word += word[1] != NULL;
		else if (**word != '-' && (text_ends(*word, ".a") || strstr(path_name(*word), ".so")))
			library = path_has_folder(*word) ? xstrdup(*word) : path_join(".", *word);
		if (library)
			strv_add_owned(&line->libraries, take(library));
	}
	line->is_static = !has_loader;
	/* GNU ld then searches these by itself. gcc has named the folders of /usr/lib already. */
	strv_split(&line->folders, "/usr/local/lib64 /usr/local/lib", " ");
}

/* The file that the linker will use; NULL if it will find none. */
static char *find_library(const struct link_line *line, const char *library)
{
	auto_free char *archive =
		text_ends(library, ".so") ? xasprintf("%.*s.a", (int)strlen(library) - 3, library) : NULL;

	if (path_has_folder(library))
		return path_exists(library) ? xstrdup(library) : NULL;
	vec_each (folder, &line->folders) {
		if (path_holds(*folder, library))
			return path_join(*folder, library);
		if (archive && path_holds(*folder, archive))
			return path_join(*folder, archive);
	}
	return NULL;
}

static int check_library(const struct guard *guard, const char *path, struct error *err)
{
	const struct prefix *prefix = &guard->prefix;
	const char *file = path_name(path), *name = cuda_library_name(file);
	auto_free char *folder = prefix_library_folder(prefix->path);
	auto_free char *own = path_join(folder, file);
	auto_free char *stub = xasprintf("%s/stubs/%s", folder, file);
	auto_free char *real = realpath(path, NULL);

	/* The last is for the libraries of another target, as in a cross build. */
	if (!real || path_same(path, own) || path_same(path, stub) ||
	    build_folder_path_is_in(real, prefix->path))
		return 0;

	struct version toolkit = cuda_library_toolkit(path);
	bool is_add_on = library_find(name) >= 0;
	int major = (is_add_on || !toolkit.count ? cuda_library_major(path) : 0) ?: toolkit.part[0];
	bool is_other_major = major && major != prefix->receipt.plan.cuda.part[0];
	/* Python packages link the wheels that they will run with. */
	bool is_of_other_toolkit = (toolkit.count || path_below(real, "/usr")) && !strstr(real, "-packages/");
	bool has_own = path_exists(own) || path_exists(stub);

	if (has_own && (is_other_major || is_of_other_toolkit)) {
		error_set(err, "%s is selected, but the build links another toolkit's %s", prefix->name,
			  path);
		return guard_advise(guard, path, err);
	}
	if (!is_other_major)
		return 0;
	error_set(err, "%s is selected and has no %s, so the build would link %s, which is for CUDA %d",
		  prefix->name, name, path, major);
	return error_suggest(err, "cudaenv add %s", name);
}

static int check_libraries(struct guard *guard, const struct link_line *line, struct error *err)
{
	scoped(strv) libraries = {0};

	vec_each (library, &line->libraries)
		if (cuda_library_name(path_name(*library)))
			strv_add_unique(&libraries, *library);
	if (libraries.len && guard_check_pin(guard, err) < 0)
		return -1;
	vec_each (library, &libraries) {
		auto_free char *path = guard->is_on ? find_library(line, *library) : NULL;

		if (path && check_library(guard, path, err) < 0)
			return -1;
	}
	return 0;
}

/*
 * Finds the linker as gcc would without real-ld: the one that -fuse-ld names, in the compiler's folders and
 * then on PATH.
 */
static char *find_linker(void)
{
	const char *options = setting("COLLECT_GCC_OPTIONS") ?: "", *compiler = setting("COLLECT_GCC") ?: "";
	auto_free char *name = xstrdup("ld");

	for (const char *at = options; (at = strstr(at, "'-fuse-ld="));) {
		at += strlen("'-fuse-ld=");
		text_replace(&name, xasprintf("ld.%.*s", (int)strcspn(at, "'"), at));
	}

	char *own = path_find_in(name, setting("COMPILER_PATH"));

	if (own)
		return own;

	/* A cross compiler such as aarch64-linux-gnu-gcc-12 runs aarch64-linux-gnu-ld. */
	const char *driver = path_name(compiler), *end = strstr(driver, "-g");

	for (const char *later = end; later; later = strstr(later + 1, "-g"))
		end = later;

	auto_free char *cross = end ? xasprintf("%.*s-%s", (int)(end - driver), driver, name) : NULL;

	return (cross ? path_find(cross) : NULL) ?: path_find(name);
}

static bool uses_cuda(const struct link_line *line, const char *folder)
{
	vec_each (library, &line->libraries)
		if (cuda_library_name(path_name(*library)) || path_holds(folder, path_name(*library)))
			return true;
	return false;
}

/* Linkers ignore LD_RUN_PATH if the build names a run path of its own, and all but GNU ld always do. */
static void add_run_path(const struct link_line *line, const char *folder, struct strv *argv,
			 struct strv *env)
{
	/* Programs that do not use CUDA are linked as they are without cudaenv. */
	if (!activation_drop_entry(env, "LD_RUN_PATH", folder) || !uses_cuda(line, folder) ||
	    line->is_static || strv_has(&line->run_path, folder))
		return;

	const char *rest = line->run_path.len ? NULL : environ_get(env, "LD_RUN_PATH");
	auto_free char *option = xasprintf("-rpath=%s%s%s", folder, rest ? ":" : "", rest ?: "");

	/* It goes first, since the build's own run path may name another toolkit. */
	strv_insert(argv, 1, option);
}

int guard_linker(struct strv *argv, struct strv *env, struct error *err)
{
	scoped(link_line) line = {0};
	scoped(guard) guard = {0};
	char *linker = find_linker();

	if (!linker)
		return error_of(err, ERROR_NO_COMMAND, "cannot find the linker that gcc asks for");
	text_replace(&argv->items[0], linker);
	read_link_line(&line, argv);
	guard_init(&guard);
	if (check_libraries(&guard, &line, err) < 0)
		return -1;
	if (guard.prefix.name) {
		auto_free char *folder = prefix_library_folder(program_exposed_folder(&guard.prefix));

		add_run_path(&line, folder, argv, env);
	}
	return 0;
}
