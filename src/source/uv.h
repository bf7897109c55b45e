/*
 * The user's uv, which is used for the source `pypi` when no Python has pip.
 *
 * uv has no command that lists a package's versions or saves a wheel. So versions and hashes come from `uv
 * pip compile`, and wheels are installed into a private folder, with uv checking each file's hash. uv always
 * runs in the top folder of the file system: a project's uv.toml, pyproject.toml and .venv may have come with
 * a clone, and must not decide what enters the store.
 */
#pragma once

#include "source/wheel_index.h"

/* As in struct wheel_index_kind. */
must_check int uv_list(struct wheel_index *wheel_index, const struct strv *names, struct error *err);
must_check int uv_describe(struct wheel_index *wheel_index, const struct strv *picks, struct error *err);
/* Adds the wheels in a pylock.toml as uv writes it, with one wheel on each line. */
void uv_read_lock(struct wheel_index *wheel_index, const char *text);

/* `uv pip VERB`, with the options that every run has. */
void uv_command(struct wheel_index *wheel_index, const struct platform *platform, const char *verb,
		struct strv *argv, struct strv *env);
/* The command that installs the wheels of a requirements file into `target`. */
void uv_install_command(struct wheel_index *wheel_index, const struct platform *platform,
			const char *requirements, const char *target, struct strv *argv, struct strv *env);
/* The dist-info folder of a package that was installed into `target`, or NULL. */
char *uv_installed(const char *target, const char *name);
/* Whether a run failed only because the index lacks what was asked for. */
bool uv_found_nothing(const struct process *run);
/* Fills `err` from a run that failed. */
int uv_failure(const struct process *run, const char *task, struct error *err);
