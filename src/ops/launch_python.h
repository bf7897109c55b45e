/* How `run` finds and enters a Python environment. launch.h declares the step that enters it. */
#pragma once

#include "ops/auto_choice.h"

/*
 * Works out which environment the command will use, so that python_find gives that one from now on. Call it
 * before choosing a toolkit. Sets `follows_lock` and `is_one_off` of `automatic`.
 * Returns the folder of the project, if the command names one.
 */
char *launch_python_choose(char *const *command, struct auto_choice *automatic);
