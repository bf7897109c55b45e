/*
 * An isolated build installs its own torch, by default the newest, and the extension then does not load
 * beside the environment's. Each installer has a different way to choose that torch.
 */
#include "base/environ.h"
#include "base/file.h"
#include "base/path.h"
#include "ops/launch_python_steps.h"
#include "project/requirements.h"

#define BUILD_TABLE "extra-build-dependencies"

static bool is_torch(const char *requirement)
{
	scoped(requirements) parsed = {0};
	const struct requirement *found = text_after_nocase(requirement, "torch")
						  ? requirements_add_pip(&parsed, requirement, NULL)
						  : NULL;

	return found && text_is(found->name, "torch");
}

/* The requirement on torch among the arguments or in a file given with -r, or NULL. */
static char *find_requested(const struct python_command *command)
{
	scoped(strv) lines = {0};

	for (char *const *word = command->argv + command->options;
	     command->installs && word < command->argv + command->end; word++) {
		auto_free char *text =
			text_matches(word[-1], "-r --requirement* sync") ? file_text(NULL, *word) : NULL;

		text_lines(&lines, text ?: *word);
	}
	vec_each (line, &lines) {
		(*line)[strcspn(*line, ";#\\")] = '\0';
		if (is_torch(text_trim(*line)))
			return xstrdup(text_trim(*line));
	}
	return NULL;
}

/* The torch that the environment will have after the command, as a constraint. NULL if that is not known. */
static char *make_constraint(const struct python_launch *step)
{
	auto_free char *requested = find_requested(&step->command);
	bool upgrades = step->command.installs && python_command_has(&step->command, "-U -[a-z]U --upgrade");
	scoped(requirements) parsed = {0};
	const struct requirement *asked = requested ? requirements_add_pip(&parsed, requested, NULL) : NULL;

	if (asked && text_matches(requested, "*==*") && text_is_word(requested, "=.+* "))
		return take(requested);
	if (!step->torch || !text_is_word(step->torch, ".+") ||
	    (asked && (upgrades || asked->build || !range_holds(asked->versions, version_of(step->torch)))))
		return NULL;
	return xasprintf("torch==%s", step->torch);
}

/* Both installers split these variables at spaces, and accept a file: URL. */
static void add_to_variable(struct strv *env, const char *name, const char *path)
{
	scoped(strbuf) value = {0};

	strbuf_printf(&value, "%s%s", strchr(path, ' ') ? "file://" : "", path);
	strbuf_replace(&value, " ", "%20");
	if (environ_get(env, name))
		strbuf_printf(&value, " %s", environ_get(env, name));
	environ_set(env, name, value.data);
}

static int constrain(struct python_launch *step, struct error *err)
{
	struct launch *launch = step->launch;
	struct python_command *command = &step->command;
	const struct python_package *pip = python_packages_find(&step->packages, "pip");
	auto_free char *constraint = make_constraint(step);
	auto_free char *path = NULL;

	if (!constraint)
		return 0;
	if (launch_python_write(step, "constraints.txt", constraint, &path, err) < 0)
		return -1;
	if (command->tool != PYTHON_TOOL_PIP) {
		add_to_variable(&launch->env, "UV_BUILD_CONSTRAINT", path);
	} else if (!command->installs || setting("PIP_NO_BUILD_ISOLATION")) {
		return 0;
	} else if (pip && version_compare(version_of(pip->version), version_of("25.3")) >= 0) {
		python_command_insert(command, &launch->argv, "--build-constraint", path);
	} else if (!python_command_has(command, "-U -[a-z]U --upgrade")) {
		/* An older pip can only constrain the builds together with the installation itself. */
		report(launch->reporter,
		       "note: pip and its isolated builds are constrained to %s; --upgrade removes the "
		       "constraint",
		       constraint);
		add_to_variable(&launch->env, "PIP_CONSTRAINT", path);
	}
	return 0;
}

static bool lists_torch(const struct node *list)
{
	node_each (item, list)
		if (is_torch(item->text ?: node_text(item, "name")))
			return true;
	return false;
}

/* Whether the project itself says how this package gets its torch. */
static bool is_configured(const struct node *settings, const char *name)
{
	scoped(strv) names = {0};

	node_each (item, node_member(settings, "no-build-isolation-package"))
		strv_add_owned(&names, python_name(item->text ?: "", strlen(item->text ?: "")));
	node_each (item, node_member(settings, BUILD_TABLE))
		strv_add_owned(&names, python_name(item->key ?: "", strlen(item->key ?: "")));
	return strv_has(&names, name) || text_is(node_text(settings, "no-build-isolation"), "true") ||
	       lists_torch(node_member(settings, "build-constraint-dependencies"));
}

struct build_table {
	const struct python_launch *step;
	const struct node *settings; /* the project's [tool.uv] */
	struct strv lines;
};

static void build_table_clear(struct build_table *table)
{
	strv_clear(&table->lines);
}

/*
 * match-runtime works only for a package whose metadata uv knows without building it. A plain version works
 * only for a torch from the default index.
 */
static void add_line(struct build_table *table, const char *package, bool match_runtime)
{
	const char *torch = table->step->torch;
	auto_free char *name = python_name(package, strlen(package));
	auto_free char *line = NULL;

	if (!text_is_word(name, "-") || is_configured(table->settings, name))
		return;
	if (match_runtime)
		line = xasprintf("%s = [{ requirement = \"torch\", match-runtime = true }]", name);
	else if (torch && text_is_word(torch, ".+"))
		line = xasprintf("%s = [\"torch==%s\"]", name, torch);
	if (line)
		strv_add_unique(&table->lines, line);
}

static void add_local_package(struct build_table *table, const char *relative, const char *locked_name)
{
	auto_free char *folder =
		path_is_absolute(relative) ? xstrdup(relative) : path_join(table->step->project, relative);
	scoped(node) top = {0};

	launch_python_read_toml(folder, "pyproject.toml", &top);

	bool is_static = *node_text(&top, "project.version") && !node_at(&top, "project.dynamic")->len;

	if (lists_torch(node_at(&top, "build-system.requires")))
		add_line(table, locked_name ?: node_text(&top, "project.name"), is_static);
}

static void list_builds(struct build_table *table)
{
	const struct node *packages = node_member(&table->step->lock, "package");

	if (!packages->len) {
		add_local_package(table, ".", NULL);
		node_each (source, node_member(table->settings, "sources"))
			if (*node_text(source, "path"))
				add_local_package(table, node_text(source, "path"), source->key);
	}
	node_each (package, packages) {
		const char *editable = node_text(package, "source.editable");
		const char *folder = *editable ? editable : node_text(package, "source.directory");
		bool has_sdist = node_exists(node_member(package, "sdist"));
		bool is_built =
			has_sdist ? !node_member(package, "wheels")->len : *node_text(package, "source.git");

		if (*folder)
			add_local_package(table, folder, node_text(package, "name"));
		else if (is_built && lists_torch(node_member(package, "dependencies")))
			add_line(table, node_text(package, "name"), strpbrk(table->step->torch ?: "", "+ "));
	}
}

/*
 * `uv sync` takes constraints only from pyproject.toml. It does merge this table from the system's uv.toml,
 * the settings file of the lowest rank, so the command gets a copy of that file with the table added.
 */
static int configure_uv_project(struct python_launch *step, struct error *err)
{
	bool has_own_file = path_holds(step->project, "uv.toml");
	auto_free char *system = launch_python_uv_system_config();
	auto_free char *inherited = system ? file_text(NULL, system) : NULL;
	scoped(node) top = {0};

	launch_python_read_toml(step->project, has_own_file ? "uv.toml" : "pyproject.toml", &top);

	scoped(build_table) table = {step, has_own_file ? &top : node_at(&top, "tool.uv")};

	list_builds(&table);
	if (!table.lines.len || strstr(inherited ?: "", BUILD_TABLE))
		return 0;

	auto_free char *lines = strv_join(&table.lines, "\n");
	auto_free char *text = xasprintf("%s\n[" BUILD_TABLE "]\n%s\n", inherited ?: "", lines);
	auto_free char *path = NULL;

	if (launch_python_write(step, "config/uv/uv.toml", text, &path, err) < 0)
		return -1;
	path[strlen(path) - strlen("/uv/uv.toml")] = '\0';

	auto_free char *folders = xasprintf("%s:%s", path, setting("XDG_CONFIG_DIRS") ?: "/etc/xdg");

	environ_set(&step->launch->env, "XDG_CONFIG_DIRS", folders);
	vec_each (line, &table.lines)
		report(step->launch->reporter,
		       "note: without cudaenv, uv rebuilds %.*s with the newest torch; to prevent that, add "
		       "to "
		       "[%s" BUILD_TABLE "]: %s",
		       (int)strcspn(*line, " "), *line, has_own_file ? "" : "tool.uv.", *line);
	return 0;
}

int launch_python_isolation(struct python_launch *step, struct error *err)
{
	if (setting("UV_NO_BUILD_ISOLATION") && step->command.tool != PYTHON_TOOL_PIP)
		return 0;
	if (step->command.tool && python_command_has(&step->command, "--no-build-isolation"))
		return 0;
	return step->project ? configure_uv_project(step, err) : constrain(step, err);
}
