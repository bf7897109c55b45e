/*
 * Selects a toolkit for every Python process that starts from an environment, without the shell hook.
 *
 * The environment gets one file, cudaenv.pth, which never changes. It runs a script in the data directory, if
 * that still exists, so `run` can update the toolkit without writing in the environment.
 */
#pragma once

#include "select/python.h"
#include "select/selection.h"

/* Refuses an environment that has no site-packages of its own, or a cudaenv.pth that someone else wrote in.
 */
must_check int attach_check(const struct python *python, struct error *err);
/* These two need an environment that has passed attach_check. */
must_check int attach_add(const char *root, const struct python *python, const struct prefix *prefix,
			  struct error *err);
/* Returns 1 if it was attached. */
must_check int attach_remove(const char *root, const struct python *python, struct error *err);
/*
 * For `run`: moves an attached environment to `prefix` if that is its own toolkit, or if `is_syncing` and the
 * CUDA major changes.
 */
must_check int attach_follow(const struct roots *roots, const struct python *python,
			     const struct prefix *prefix, bool is_syncing, struct error *err);
/* If the selection is a pin, moves that project's attached environment to the pinned prefix. */
void attach_follow_pin(const struct roots *roots, const struct selection *selection,
		       struct reporter *reporter);
