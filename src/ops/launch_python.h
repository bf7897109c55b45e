/* How `run` finds and enters a Python environment. launch.h declares the step that enters it. */
#pragma once

#include "base/error.h"

/*
 * Works out which environment the command will use, so that python_find gives that one from now on. Call it
 * before choosing a toolkit. `follows_lock` says whether the command first installs the project's lock file.
 * Returns the folder of the project, if the command names one.
 */
char *launch_python_choose(char *const *command, bool *follows_lock);
