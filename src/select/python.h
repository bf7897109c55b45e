/*
 * The Python environment, known from its files alone: the active one, else the project's .venv, else that of
 * the python3 on PATH. The prompt hook and the shims ask this, so each system call here is paid many times.
 */
#pragma once

#include "base/version.h"

enum python_origin {
	PYTHON_NONE,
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
/* The interpreter of one that was found. */
char *python_program(const struct python *python);
void python_clear(struct python *python);

/* Adds the packages whose names match shell patterns, such as "nvidia-* cuda-toolkit". Of two with one name,
 * only the one that Python imports. */
void python_packages_list(const struct python *python, const char *patterns,
			  struct python_packages *packages);
const struct python_package *python_packages_find(const struct python_packages *packages,
						  const char *pattern);
void python_packages_clear(struct python_packages *packages);

/* A package's name as indexes compare it: in lower case, with '-' for each run of "-_.". */
char *python_name(const char *text, size_t len);
/* The folder of the environment's nvidia-* wheels, or NULL. */
char *python_wheels_folder(const struct python *python);
/* The same for the environment that python_find names. */
char *python_nvidia_wheels(void);
