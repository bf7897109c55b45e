/* Shared by python.c and the files that know the layout of a Python installation on each system. */
#pragma once

#include "select/python.h"

bool python_open_on_path(struct python *python);
/* The search for a project stops below the home folder and /tmp. */
bool python_is_no_project(const char *folder);
