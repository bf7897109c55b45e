/*
 * If the selected version has no nvcc, running `nvcc` must not start another toolkit's. A placeholder folder
 * in the user's cache is then used as the toolkit: its bin/nvcc is a shim, which says what is missing.
 */
#pragma once

#include "shell/activation.h"

/* For a prefix that has only libraries. Nothing is added unless PATH has another nvcc. */
void refusal_add_if_needed(struct activation *activation);
/*
 * For a selection that has failed. Also overrides the variables that name another toolkit, and turns the
 * guard on. False if the folder cannot be made.
 */
bool refusal_add_for_all(struct activation *activation, const struct selection *selection);
