/*
 * pip and uv reuse a wheel that they built, whatever CUDA it was built with. So each combination of toolkit,
 * torch and GPUs gets a cache folder of its own, CACHE/cudaenv/KEY, in which everything but the built wheels
 * is a link to the user's real cache.
 *
 * uv also keys its wheels on config settings, but those cannot be used here: some build backends refuse
 * unknown settings, and the next plain `uv run` would see that the settings differ and rebuild without CUDA.
 */
#include "base/environ.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/mapping.h"
#include "base/path.h"
#include "ops/launch_python_steps.h"
#include "select/python_state.h"

#include <errno.h>
#include <unistd.h>

/*
 * The folders of uv's cache that hold no builds. Each name ends in a number that changes with uv's version.
 */
#define UV_SHARED "archive-v files-v wheels-v simple-v flat-index-v git-v interpreter-v python-v binaries-v"
#define PIP_SHARED "http http-v2"

static char *make_key(const struct python_launch *step)
{
	const struct prefix *prefix = step->launch->prefix;
	scoped(strv) facts = {0};

	/* launch_gpu has set these, by default to this machine's GPUs. */
	vec_each (variable, &step->launch->env) {
		auto_free char *name = xstrndup(*variable, strcspn(*variable, "="));

		if (text_matches(name, "*CUDA_ARCH* CUDAARCHS CUDAENV_GPU_TARGETS"))
			strv_add(&facts, *variable);
	}
	strv_sort(&facts);
	strv_add(&facts, prefix->path);
	strv_add(&facts, version_text(prefix->receipt.plan.cuda).text);
	strv_add(&facts, step->torch ?: "");

	auto_free char *text = strv_join(&facts, "\n");

	return python_state_hash(text);
}

/* `name` below an XDG folder, which is `usual` in the home folder unless its variable is set. May be NULL. */
static char *user_path(const char *variable, const char *usual, const char *name)
{
	if (setting(variable))
		return path_join(setting(variable), name);
	return setting("HOME") ? xasprintf("%s/%s/%s", setting("HOME"), usual, name) : NULL;
}

static char *expand_home(const char *path)
{
	return text_after(path, "~/") && setting("HOME") ? path_join(setting("HOME"), path + 2)
							 : xstrdup(path);
}

/* NULL if the cache is turned off. */
static char *find_pip_cache(const struct python_launch *step)
{
	auto_free char *cache = user_path("XDG_CACHE_HOME", ".cache", "pip");
	bool may_read_environment = python_is_trusted(&step->python) || step->command.tool == PYTHON_TOOL_PIP;
	scoped(strv) files = {0};

	if (setting("PIP_NO_CACHE_DIR"))
		return NULL;
	if (setting("PIP_CACHE_DIR"))
		return expand_home(setting("PIP_CACHE_DIR"));
	/* In pip's order: the last one wins. */
	if (!text_is(setting("PIP_CONFIG_FILE"), "/dev/null")) {
		strv_split(&files, "/etc/xdg/pip/pip.conf /etc/pip.conf", " ");
		strv_add_owned(&files, expand_home("~/.pip/pip.conf"));
		strv_add_owned(&files,
			       user_path("XDG_CONFIG_HOME", ".config", "pip/pip.conf") ?: xstrdup(""));
		if (step->python.folder && may_read_environment)
			strv_add_owned(&files, path_join(step->python.folder, "pip.conf"));
		strv_add(&files, setting("PIP_CONFIG_FILE") ?: "");
	}
	vec_each (file, &files) {
		auto_free char *text = file_text(NULL, *file);
		scoped(strv) lines = {0};

		text_lines(&lines, text ?: "");
		if (*python_config_value(&lines, "no-cache-dir"))
			return NULL;
		if (*python_config_value(&lines, "cache-dir"))
			text_replace(&cache, expand_home(python_config_value(&lines, "cache-dir")));
	}
	return take(cache);
}

/* NULL if the cache is turned off. A project's own setting counts only if uv is the command. */
static char *find_uv_cache(const struct python_launch *step)
{
	const char *named =
		python_command_value(&step->command, "--config-file") ?: setting("UV_CONFIG_FILE");
	auto_free char *project =
		step->command.tool == PYTHON_TOOL_UV ? python_command_uv_project(&step->command) : NULL;
	scoped(strv) files = {0};

	if (setting("UV_CACHE_DIR"))
		return xstrdup(setting("UV_CACHE_DIR"));
	if (named) {
		strv_add(&files, named);
	} else if (!setting("UV_NO_CONFIG")) {
		if (project)
			strv_add_owned(&files,
				       path_join(project, path_holds(project, "uv.toml") ? "uv.toml"
											 : "pyproject.toml"));
		strv_add_owned(&files, user_path("XDG_CONFIG_HOME", ".config", "uv/uv.toml") ?: xstrdup(""));
		strv_add_owned(&files, launch_python_uv_system_config() ?: xstrdup(""));
	}
	vec_each (file, &files) {
		scoped(node) top = {0};

		launch_python_read_toml(NULL, *file, &top);

		const char *folder = node_text(&top, text_ends(*file, "/pyproject.toml") ? "tool.uv.cache-dir"
											 : "cache-dir");

		if (*folder)
			return expand_home(folder);
	}
	return user_path("XDG_CACHE_HOME", ".cache", "uv");
}

/* uv has no command that prints these names, and a cache that is still empty does not show them. */
static void list_uv_folders(const char *uv, struct strv *names)
{
	scoped(mapping) program = {0};
	scoped(strv) stems = {0};
	struct error unreadable;

	if (mapping_init(&program, uv, &unreadable) < 0 || !program.data)
		return;
	strv_split(&stems, UV_SHARED, " ");

	const char *start = (const char *)program.data, *end = start + program.size;

	for (const char *at = start; (at = memmem(at, (size_t)(end - at), "-v", 2)); at++) {
		const char *after = at + 2;

		while (after < end && after < at + 5 && *after >= '0' && *after <= '9')
			after++;
		vec_each (stem, &stems) {
			size_t len = strlen(*stem) - 2;

			if (after > at + 2 && (size_t)(at - start) >= len &&
			    memcmp(at - len, *stem, len) == 0)
				strv_add_owned(names, xstrndup(at - len, (size_t)(after - at) + len));
		}
	}
}

/* The user's real cache: the command's --cache-dir, else `configured`, without the key of an outer `run`. */
static char *real_cache(const struct python_launch *step, enum python_tool tool, const char *configured)
{
	const char *named =
		step->command.tool == tool ? python_command_value(&step->command, "--cache-dir") : NULL;
	char *cache = named || configured ? path_absolute(named ?: configured) : NULL;

	if (cache && text_matches(cache, "*/cudaenv/for-??????????"))
		cache[strlen(cache) - strlen("/cudaenv/for-0123456789")] = '\0';
	return cache;
}

static int link_folders(const char *cache, const char *own, const struct strv *names, struct error *err)
{
	if (folder_make(own, err) < 0)
		return -1;
	vec_each (name, names) {
		auto_free char *shared = path_join(cache, *name);
		auto_free char *link = path_join(own, *name);
		auto_free char *target = path_join("../..", *name);

		if (folder_make(shared, err) < 0)
			return -1;
		if (symlink(target, link) < 0 && errno != EEXIST)
			return error_from_errno(err, "cannot create '%s'", link);
	}
	return 0;
}

/* The option outranks the variable, so it is rewritten too. */
static void use_cache(struct python_launch *step, enum python_tool tool, const char *variable,
		      const char *own)
{
	struct strv *argv = &step->launch->argv;

	environ_set(&step->launch->env, variable, own);
	for (size_t i = 1; step->command.tool == tool && i < step->command.end; i++)
		if (text_after(argv->items[i], "--cache-dir="))
			text_replace(&argv->items[i], xasprintf("--cache-dir=%s", own));
		else if (text_is(argv->items[i - 1], "--cache-dir"))
			text_replace(&argv->items[i], xstrdup(own));
}

static int separate_pip(struct python_launch *step, const char *key, struct error *err)
{
	auto_free char *configured = find_pip_cache(step);
	auto_free char *cache = real_cache(step, PYTHON_TOOL_PIP, configured);
	auto_free char *own = cache ? xasprintf("%s/cudaenv/for-%s", cache, key) : NULL;
	scoped(strv) names = {0};

	if (!cache || (step->command.tool == PYTHON_TOOL_PIP && !step->command.installs))
		return 0;
	strv_split(&names, PIP_SHARED, " ");
	if (link_folders(cache, own, &names, err) < 0)
		return -1;
	use_cache(step, PYTHON_TOOL_PIP, "PIP_CACHE_DIR", own);
	return 0;
}

static int separate_uv(struct python_launch *step, const char *key, struct error *err)
{
	const char *program = step->launch->argv.items[0];
	bool is_uv = step->command.tool == PYTHON_TOOL_UV;
	scoped(strv) programs = {0};
	scoped(strv) names = {0};

	if (text_ends(program, "/uv"))
		strv_add(&programs, program);
	path_find_all(&programs, "uv", environ_get(&step->launch->env, "PATH") ?: "");
	/* `uv cache clean` must see the real cache. */
	if (!programs.len || (is_uv && text_is(step->command.argv[step->command.options - 1], "cache")))
		return 0;

	auto_free char *configured = find_uv_cache(step);
	auto_free char *cache = real_cache(step, PYTHON_TOOL_UV, configured);
	auto_free char *own = cache ? xasprintf("%s/cudaenv/for-%s", cache, key) : NULL;

	if (!cache)
		return 0;
	/* Searching the program takes some milliseconds. */
	if (is_uv || !path_exists(own))
		list_uv_folders(programs.items[0], &names);
	if (link_folders(cache, own, &names, err) < 0)
		return -1;
	use_cache(step, PYTHON_TOOL_UV, "UV_CACHE_DIR", own);
	return 0;
}

int launch_python_caches(struct python_launch *step, struct error *err)
{
	auto_free char *key = make_key(step);

	return separate_uv(step, key, err) < 0 ? -1 : separate_pip(step, key, err);
}
