#include "ops/python_command.h"
#include "base/path.h"
#include "select/python.h"

#define PYTHONS "python python[0-9]* python.exe"
#define PIPS "pip pip[0-9]* pip.exe"
/*
 * Options of pip, uv and `uv run` that take a separate value. If an unlisted option takes one, its value is
 * mistaken for the end of the options.
 */
#define TAKE_VALUE                                                                                           \
	"--python -p --cache-dir --directory --project --config-file --color --allow-insecure-host --log "   \
	"--proxy --retries --timeout --trusted-host --cert --client-cert --extra --group --only-group "      \
	"--no-group --with --with-* -w --package --env-file --index --default-index"

static void skip_options(char *const *argv, size_t *at)
{
	while (argv[*at] && *argv[*at] == '-')
		*at += text_matches(argv[*at], TAKE_VALUE) && !strchr(argv[*at], '=') && argv[*at + 1] ? 2
												       : 1;
}

/* Moves past any options and the word that follows them, and returns that word. */
static const char *next_word(char *const *argv, size_t *at)
{
	skip_options(argv, at);
	return argv[*at] ? argv[(*at)++] : "";
}

/* The program's name, or MODULE of `python -m MODULE`. Moves past it. */
static const char *tool_name(char *const *argv, size_t *at)
{
	*at = 1;
	if (!text_matches(path_name(argv[0]), PYTHONS))
		return path_name(argv[0]);
	for (; argv[*at] && *argv[*at] == '-' && !text_is(argv[*at], "-c"); (*at)++) {
		const char *module = text_after(argv[*at], "-m");

		if (module && (*module || argv[*at + 1])) {
			*at += *module ? 1 : 2;
			return *module ? module : argv[*at - 1];
		}
	}
	return "";
}

struct python_command python_command_parse(char *const *argv)
{
	struct python_command command = {argv};
	const char *name = tool_name(argv, &command.options);
	const char *action = next_word(argv, &command.options);

	command.end = command.options;
	if (text_matches(action, "run tool"))
		skip_options(argv, &command.end);
	else
		while (argv[command.end])
			command.end++;

	if (text_matches(name, PIPS)) {
		command.tool = PYTHON_TOOL_PIP;
		command.installs = text_matches(action, "install wheel");
	} else if (text_matches(name, "uv uv.exe")) {
		command.tool = PYTHON_TOOL_UV;
		command.uses_uv_project = text_matches(action, "sync run add remove") &&
					  !python_command_has(&command, "--no-project --script");
		command.follows_lock = command.uses_uv_project && !setting("UV_NO_SYNC") &&
				       !python_command_has(&command, "--no-sync");
		command.installs = command.follows_lock || text_is(action, "build") ||
				   (text_is(action, "pip") &&
				    text_matches(next_word(argv, &command.options), "install sync"));
	} else if (text_matches(name, "poetry pdm pixi poetry.exe pdm.exe pixi.exe")) {
		command.follows_lock = text_matches(action, "install sync") ||
				       (text_after(name, "pixi") && text_matches(action, "run shell"));
	}
	return command;
}

bool python_command_has(const struct python_command *command, const char *patterns)
{
	for (char *const *word = command->argv + 1; word < command->argv + command->end; word++)
		if (text_matches(*word, patterns))
			return true;
	return false;
}

const char *python_command_value(const struct python_command *command, const char *names)
{
	for (char *const *word = command->argv + 1; command->tool && word < command->argv + command->end;
	     word++) {
		auto_free char *name = xstrndup(*word, strcspn(*word, "="));

		if (text_matches(name, names))
			return strchr(*word, '=') ? strchr(*word, '=') + 1 : word[1];
	}
	return NULL;
}

char *python_command_folder(const struct python_command *command)
{
	const char *directory = python_command_value(command, "--directory") ?: setting("UV_WORKING_DIR");
	const char *project = python_command_value(command, "--project") ?: setting("UV_PROJECT");

	if (!command->uses_uv_project || (!directory && !project))
		return NULL;
	/* uv changes to the directory first. */
	if (directory && project && !path_is_absolute(project))
		return path_join(directory, project);
	return xstrdup(project ?: directory);
}

char *python_command_uv_project(const struct python_command *command)
{
	auto_free char *start = python_command_folder(command);

	/* In a workspace, the lock and the environment are at the top. */
	return python_find_above(start, "uv.lock") ?: python_find_above(start, "pyproject.toml");
}

/* uv uses the project's environment even while another one is active. */
static char *uv_project_environment(const struct python_command *command)
{
	const char *name = setting("UV_PROJECT_ENVIRONMENT") ?: ".venv";
	auto_free char *project = python_command_uv_project(command);

	if (!project || (setting("VIRTUAL_ENV") && python_command_has(command, "--active")))
		return NULL;

	auto_free char *folder = path_is_absolute(name) ? xstrdup(name) : path_join(project, name);

	return path_absolute(folder);
}

/* Links are not followed: bin/python of a virtual environment is one. */
char *python_command_environment_of(const char *program)
{
	auto_free char *absolute = path_absolute(program);
	auto_free char *bin = path_parent(absolute);
	auto_free char *folder = path_parent(bin);
	bool is_python = text_matches(path_name(program), PYTHONS " " PIPS);

	if (python_is_environment(absolute))
		return take(absolute);
	if (is_python && python_is_environment(bin))
		return take(bin);
	if (!text_matches(path_name(bin), "bin Scripts"))
		return NULL;

	scoped(strv) frameworks = {0};

	/*
	 * .venv/bin/torchrun names its environment. A tool with a private environment, as under pipx, does
	 * not.
	 */
	path_glob(&frameworks, folder, "{lib/python3*,Lib}/site-packages/{torch,nvidia}");
	return is_python || frameworks.len ? take(folder) : NULL;
}

/* `python3.12` means another Python if the environment is of 3.11. */
static char *environment_of_other_version(const char *name)
{
	scoped(python) python = {0};

	python_find(&python);

	auto_free char *bin = path_join(python.folder ?: "", "bin");
	auto_free char *program = path_holds(bin, name) ? NULL : path_find(name);

	return program ? python_command_environment_of(program) : NULL;
}

/* uv's --system means the first Python on PATH that is not in a virtual environment. */
static char *system_environment(void)
{
	scoped(python) usual = {0};
	scoped(strv) folders = {0};

	python_find(&usual);
	if (!usual.folder || !path_holds(usual.folder, "pyvenv.cfg"))
		return NULL;
	strv_split(&folders, setting("PATH"), OS_LIST);
	vec_each (folder, &folders) {
		auto_free char *program = path_of_program(*folder, OS_IS_WINDOWS ? "python" : "python3");
		auto_free char *found = path_exists(program) ? python_command_environment_of(program) : NULL;

		if (found && !path_holds(found, "pyvenv.cfg"))
			return take(found);
	}
	return NULL;
}

char *python_command_environment(const struct python_command *command)
{
	bool is_uv = command->tool == PYTHON_TOOL_UV;
	const char *program = command->argv[0];
	const char *named = python_command_value(command, is_uv ? "--python -p" : "--python")
				    ?: setting(is_uv ? "UV_PYTHON" : "PIP_PYTHON");

	if (command->uses_uv_project)
		return uv_project_environment(command);
	if (command->tool && named && path_exists(named))
		return python_command_environment_of(named);
	if (is_uv && python_command_has(command, "--system"))
		return system_environment();
	/* uv works on the same environment wherever it is installed. */
	if (path_has_folder(program) && !text_matches(path_name(program), "uv uv.exe poetry pdm"))
		return python_command_environment_of(program);
	return text_matches(program, "python3.*") ? environment_of_other_version(program) : NULL;
}

void python_command_insert(struct python_command *command, struct strv *argv, const char *name,
			   const char *value)
{
	strv_insert(argv, command->options, name);
	strv_insert(argv, command->options + 1, value);
	command->argv = argv->items;
	command->end += 2;
}
