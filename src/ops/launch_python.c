/* `run` starts its command in the Python environment that it chose the toolkit for. */
#include "ops/launch_python.h"
#include "base/environ.h"
#include "base/file.h"
#include "base/path.h"
#include "ops/attach.h"
#include "ops/launch_python_steps.h"
#include "ops/workspace.h"
#include "select/python_state.h"

#define NO_PIP "the Python environment has no pip, and another Python's would install in the wrong place"
#define NO_PIP_HINT "use 'uv pip' in place of 'pip', or add pip with 'python -m ensurepip --default-pip'"

char *launch_python_choose(char *const *command, struct auto_choice *automatic)
{
	struct python_command parsed = python_command_parse(command);
	auto_free char *named = python_command_environment(&parsed);
	scoped(python) usual = {0};
	scoped(python) chosen = {0};

	python_find(&usual);
	if (named && !(usual.folder && path_same(named, usual.folder)))
		python_choose(named);
	else if (usual.origin == PYTHON_PROJECT)
		python_choose(usual.folder);
	python_find(&chosen);
	automatic->follows_lock = parsed.follows_lock;
	automatic->is_one_off = !parsed.follows_lock && chosen.folder &&
				!(usual.folder && path_same(usual.folder, chosen.folder));
	return python_command_folder(&parsed);
}

int launch_python_write(const struct python_launch *step, const char *name, const char *text, char **path,
			struct error *err)
{
	const char *root = step->launch->roots->own;

	*path = python_state_path(root, step->python.folder, name);
	if (workspace_check_owner(root, err) < 0)
		return -1;
	return python_state_write(root, step->python.folder, name, text, err);
}

void launch_python_read_toml(const char *folder, const char *name, struct node *top)
{
	auto_free char *path = folder ? path_join(folder, name) : xstrdup(name);
	scoped(strbuf) text = {0};
	scoped(node) parsed = {0};
	struct error ignored;

	if (document_load_within(path, LIST_LIMIT, &text, &ignored) == 0 &&
	    document_parse_toml(path, strbuf_text(&text), &parsed, &ignored) == 0)
		*top = take(parsed);
}

char *launch_python_uv_system_config(void)
{
	scoped(strv) folders = {0};

	strv_split(&folders, setting("XDG_CONFIG_DIRS") ?: OS_UNIX_TOP "/etc/xdg", ":");
	strv_add(&folders, OS_UNIX_TOP "/etc");
	vec_each (folder, &folders)
		if (path_holds(*folder, "uv/uv.toml"))
			return path_join(*folder, "uv/uv.toml");
	return NULL;
}

/* Puts a folder on PATH after the toolkit's entries, since an environment may have an nvcc of its own. */
static void add_to_path(struct launch *launch, const char *folder)
{
	const struct prefix *prefix = launch->prefix;
	auto_free char *spelled = os_spelling(folder);
	scoped(strv) entries = {0};
	scoped(strv) result = {0};

	strv_fields(&entries, environ_get(&launch->env, "PATH") ?: "", OS_LIST);
	vec_each (entry, &entries) {
		auto_free char *path = path_normalize(*entry);

		if (!prefix->name || (!path_below(path, prefix->folder) && !path_below(path, prefix->path)))
			strv_add_unique(&result, spelled);
		if (!text_is(*entry, spelled))
			strv_add(&result, *entry);
	}

	auto_free char *joined = strv_join(&result, OS_LIST);

	environ_set(&launch->env, "PATH", joined);
}

/* A script or a Makefile that calls pip gets the same error as `run -- pip`. */
static void hide_other_pips(const struct python_launch *step)
{
	static const char *const names[] = {"no-pip/pip", "no-pip/pip3"};
	auto_free char *folder = NULL;
	struct error ignored;

	for (size_t i = 0; i < COUNT(names); i++) {
		auto_free char *path = NULL;

		if (launch_python_write(step, names[i],
					"#!/bin/sh\necho \"cudaenv: " NO_PIP "; " NO_PIP_HINT
					"\" >&2\nexit 1\n",
					&path, &ignored) < 0)
			return;
		text_replace(&folder, path_parent(path));
	}
	add_to_path(step->launch, folder);
}

static int enter_environment(const struct python_launch *step, struct error *err)
{
	struct launch *launch = step->launch;
	const char *folder = step->python.folder;
	auto_free char *bin = path_join(folder, OS_IS_WINDOWS ? "Scripts" : "bin");
	auto_free char *spelled = os_spelling(folder);
	auto_free char *pip = path_of_program(bin, "pip");
	auto_free char *pip3 = path_of_program(bin, "pip3");
	auto_free char *asked = path_of_program(bin, launch->argv.items[0]);

	if (step->python.origin == PYTHON_ON_PATH || !python_is_environment(folder))
		return 0;
	if (roots_check_path(bin, err) < 0)
		return error_wrap(err, "cannot enter the Python environment");
	if (text_matches(launch->argv.items[0], "pip pip3 pip3.*") && !path_exists(asked) &&
	    !python_command_value(&step->command, "--python")) {
		error_set(err, "the Python environment %s has no %s", folder, launch->argv.items[0]);
		return error_hint(err, NO_PIP_HINT);
	}
	if (!OS_IS_WINDOWS && !python_command_value(&step->command, "--python") && !path_exists(pip) &&
	    !path_exists(pip3))
		hide_other_pips(step);
	add_to_path(launch, bin);
	if (path_holds(folder, "pyvenv.cfg")) {
		environ_set(&launch->env, "VIRTUAL_ENV", spelled);
		environ_set(&launch->env, "PYTHONHOME", NULL);
	}
	return 0;
}

/* The installed torch, unless the lock is about to replace it. A lock may offer several. */
static char *find_torch(const struct python_launch *step)
{
	const struct python_package *installed = python_packages_find(&step->packages, "torch");
	scoped(strv) locked = {0};

	node_each (package, node_member(&step->lock, "package"))
		if (text_is(node_text(package, "name"), "torch"))
			strv_add(&locked, node_text(package, "version"));
	if (locked.len && !(installed && strv_has(&locked, installed->version)))
		return strv_join(&locked, " ");
	return installed ? xstrdup(installed->version) : NULL;
}

static void python_launch_clear(struct python_launch *step)
{
	python_clear(&step->python);
	python_packages_clear(&step->packages);
	node_clear(&step->lock);
	free(step->project);
	free(step->torch);
}

static int prepare_builds(struct python_launch *step, struct error *err)
{
	python_packages_list(&step->python, step->command.installs ? "*" : "torch", &step->packages);
	if (step->command.uses_uv_project && step->command.follows_lock)
		step->project = python_command_uv_project(&step->command);
	if (step->project)
		launch_python_read_toml(step->project, "uv.lock", &step->lock);
	step->torch = find_torch(step);
	if (launch_python_caches(step, err) < 0)
		return -1;
	if (!step->launch->is_run || !step->python.folder)
		return 0;
	return launch_python_rebuild(step, err) < 0 ? -1 : launch_python_isolation(step, err);
}

int launch_python(struct launch *launch, struct error *err)
{
	scoped(python_launch) step = {launch, python_command_parse(launch->argv.items)};
	struct error failure;

	/*
	 * `exec` does not enter an environment. If it starts an installer, it only gives that a separate
	 * cache of built wheels.
	 */
	if (!launch->is_run && !step.command.installs)
		return 0;
	python_find(&step.python);
	environ_set(&launch->env, PYTHON_CHOICE, NULL);
	if (launch->is_run && step.python.folder) {
		if (enter_environment(&step, err) < 0)
			return -1;
		if (launch->prefix->name && attach_follow(launch->roots, &step.python, launch->prefix,
							  step.command.follows_lock, &failure) < 0)
			report(launch->reporter, "warning: %s; run 'cudaenv attach' again", failure.message);
	}
	/* A read-only home must not stop commands that have nothing to do with Python. */
	if (launch->prefix->name && prepare_builds(&step, &failure) < 0 && step.command.installs)
		report(launch->reporter, "warning: %s; packages may be built for another CUDA or torch",
		       failure.message);
	return 0;
}
