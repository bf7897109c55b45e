/* The steps of launch_python. Each is defined in its own file. */
#pragma once

#include "ops/launch.h"
#include "ops/python_command.h"
#include "project/document.h"
#include "select/python.h"

struct python_launch {
	struct launch *launch;
	struct python_command command;
	struct python python;
	struct python_packages packages; /* all that are installed */
	char *project;    /* the folder of the uv project that the command syncs; may be NULL */
	struct node lock; /* its uv.lock; empty if there is none */
	char *torch;      /* the version that the command will build against; may be NULL */
};

/*
 * Gives pip and uv a cache of built wheels for this toolkit, torch and list of GPUs. Downloads stay shared.
 */
must_check int launch_python_caches(struct python_launch *step, struct error *err);
/* Makes setuptools and uv rebuild what was built for another CUDA or torch. */
must_check int launch_python_rebuild(struct python_launch *step, struct error *err);
/* Makes isolated builds use the environment's torch. */
must_check int launch_python_isolation(struct python_launch *step, struct error *err);

/* Writes one of the environment's state files, and gives its path. */
must_check int launch_python_write(const struct python_launch *step, const char *name, const char *text,
				   char **path, struct error *err);
/* Leaves `top` empty if the file is missing or invalid: the installer reports that itself. */
void launch_python_read_toml(const char *folder, const char *name, struct node *top);
/* The system-wide uv.toml that uv would read, or NULL. */
char *launch_python_uv_system_config(void);
