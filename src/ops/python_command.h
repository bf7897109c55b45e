/* What the command line of `run` says about Python: which installer it starts, and on which environment. */
#pragma once

#include "base/strv.h"

enum python_tool {
	PYTHON_TOOL_OTHER,
	PYTHON_TOOL_PIP, /* also as `python -m pip` */
	PYTHON_TOOL_UV,
};

/* It borrows `argv`. */
struct python_command {
	char *const *argv;
	enum python_tool tool;
	size_t options; /* where the subcommand's own arguments start; an option may be inserted there */
	size_t end;     /* where the tool's arguments end; those of the program that `uv run` starts follow */
	bool installs;  /* pip or uv may build and install packages */
	bool uses_uv_project; /* `uv sync`, `uv run` and the others that work on the project's environment */
	bool follows_lock;    /* it first makes the environment match the project's lock file */
};

struct python_command python_command_parse(char *const *argv);
/* Whether one of the tool's arguments matches one of these shell patterns. */
bool python_command_has(const struct python_command *command, const char *patterns);
/* The value of "--name VALUE" or "--name=VALUE", by patterns for the name. It points into `argv`. May be
 * NULL. */
const char *python_command_value(const struct python_command *command, const char *names);
/* The folder in which uv is told to look for its project, or NULL for the working directory. */
char *python_command_folder(const struct python_command *command);
/* The top folder of the uv project that it works on, or NULL. */
char *python_command_uv_project(const struct python_command *command);
/* The environment or installation that the command itself names, which need not exist yet. May be NULL. */
char *python_command_environment(const struct python_command *command);
/* The same for one path: an environment, or a program in one. */
char *python_command_environment_of(const char *program);
/* Inserts "NAME VALUE" among the subcommand's options. `command` must have been parsed from `argv`. */
void python_command_insert(struct python_command *command, struct strv *argv, const char *name,
			   const char *value);
