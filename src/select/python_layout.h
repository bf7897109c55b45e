/* Shared by python.c and the files that know the layout of a Python installation on each system. */
#pragma once

#include "select/python.h"

/* The lines of a small file, in three system calls. */
bool python_read_lines(const char *folder, const char *name, struct strv *lines);
/* Of pyvenv.cfg; "" if there is none. */
const char *python_config_value(const struct strv *config, const char *key);
/* The nearest folder that holds `name`, or NULL. */
char *python_find_above(const char *name);

bool python_open_on_path(struct python *python);
/* The search for a project stops below the home folder and /tmp. */
bool python_is_no_project(const char *folder);
