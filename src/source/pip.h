/* The user's pip, which knows their indexes and credentials. share/ask_pip.py is what runs in it. */
#pragma once

#include "base/process.h"
#include "host/platform.h"

/*
 * Builds the command line for ask_pip.py, without its arguments, using the next Python that may have pip.
 * `lacking` is the number of Pythons already found to lack pip. Returns false if none is left.
 */
bool pip_command(const char *command, const struct platform *platform, size_t lacking, struct strv *argv);
/* For when no Python has pip: fails unless uv can take its place. */
must_check int pip_need_uv(struct error *err);
/* Whether this Python lacked pip, so that the next one should be tried. */
bool pip_was_lacking(const struct process *run);
/* Fills `err` from a run that failed. */
int pip_failure(const struct process *run, const char *task, struct error *err);
