/*
 * Finds the Python environment by reading its files, without running anything: the one that the command of
 * `run` will use, else the active one, else the project's .venv, else that of the python3 on PATH. The prompt
 * hook and the shims call this, so keep its system calls few.
 */
#pragma once

#include "base/version.h"

/*
 * `run` and `attach` set this in their own process to the environment that they work on. It is not passed on.
 */
#define PYTHON_CHOICE "CUDAENV_PYTHON_"

enum python_origin {
	PYTHON_NONE,
	PYTHON_COMMAND, /* from PYTHON_CHOICE; it may be a project's .venv */
	PYTHON_ACTIVE,
	PYTHON_PROJECT,
	PYTHON_ON_PATH,
};

struct python {
	enum python_origin origin;
	char *folder;           /* holds bin/python3 */
	struct version version; /* 3.11; empty if it is not known */
	struct strv sites;      /* where it imports from, in its order; some may not exist */
};

struct python_package {
	char *name;    /* as python_name gives it: "nvidia-cublas-cu12" */
	char *version; /* "2.6.0+cu124" */
	char *info;    /* the dist-info folder; its parent is what RECORD's paths start from */
};

struct python_packages {
	VEC(struct python_package);
};

void python_find(struct python *python);
/* Makes python_find give this folder from now on, in this process. */
void python_choose(const char *folder);
/* Reads the environment or installation in that folder. */
void python_open_folder(struct python *python, const char *folder);
/*
 * Whether the user has chosen this environment, by activating it or putting it on PATH. Any other environment
 * may have come with a cloned repository.
 */
bool python_is_trusted(const struct python *python);
/* Whether the folder is a virtual environment or a conda environment. */
bool python_is_environment(const char *folder);
/* The path of its interpreter. */
char *python_program(const struct python *python);
void python_clear(struct python *python);

/* Adds the packages whose names match shell patterns, such as "nvidia-* cuda-toolkit". Of two with one name,
 * only the one that Python imports. */
void python_packages_list(const struct python *python, const char *patterns,
			  struct python_packages *packages);
const struct python_package *python_packages_find(const struct python_packages *packages,
						  const char *pattern);
void python_packages_clear(struct python_packages *packages);

/* The lines of a small file, in three system calls. */
bool python_read_lines(const char *folder, const char *name, struct strv *lines);
/* The value of a "key = value" line, as in pyvenv.cfg; "" if there is none. */
const char *python_config_value(const struct strv *config, const char *key);
/* The nearest folder that holds `name`, from `start` (NULL: the working directory) upwards, or NULL. */
char *python_find_above(const char *start, const char *name);

/* A package's name as indexes compare it: in lower case, with '-' for each run of "-_.". */
char *python_name(const char *text, size_t len);
/* The folder of the environment's nvidia-* wheels, or NULL. */
char *python_wheels_folder(const struct python *python);
/* The same for the environment that python_find names. */
char *python_nvidia_wheels(void);
