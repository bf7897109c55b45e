/*
 * The guard: under a pin, a build uses the selected toolkit or stops. It has four parts.
 *
 * - The launcher bin/nvcc of every installed prefix runs guard_nvcc before NVIDIA's nvcc.
 * - Any other nvcc reads NVCC_APPEND_FLAGS, which makes it include a header that tests its version.
 * - The host compiler finds our stddef.h first, which tests the version of CUDA's headers.
 * - gcc runs a program named real-ld in place of the linker if COMPILER_PATH has one. Ours is guard_linker.
 *   It tells toolkits apart by path, so it also stops what the headers cannot see.
 *
 * The headers and both programs, which are cudaenv-shim under other names, are in the view: see view.h.
 */
#pragma once

#include "select/selection.h"

/* Set while the guard is on: to the folder of the project whose pin applies, or to GUARD_ANYWHERE. */
#define GUARD_VARIABLE "CUDAENV_GUARDED"
/* Used when the version was named explicitly, as with `exec`. It applies whatever the pins say. */
#define GUARD_ANYWHERE "anywhere"

#define GUARD_NVCC_NAME "nvcc-guard"
#define GUARD_LINKER_NAME "real-ld"
#define GUARD_HEADER "cudaenv-guard.h"
#define GUARD_MACRO "CUDAENV_GUARD_"
#define GUARD_FLAGS_VARIABLE "NVCC_APPEND_FLAGS"
/* nvcc runs the host compiler through a shell, so the header sees CUDAENV_GUARD as it is for that command. */
#define GUARD_FLAGS "-include=stddef.h -D" GUARD_MACRO "nvcc -Xcompiler=-D" GUARD_MACRO "$CUDAENV_GUARD"

/*
 * Returns the value of GUARD_VARIABLE for this selection, installed or not, or NULL if the guard is off for
 * it.
 */
char *guard_scope(const struct selection *selection);
/* Whether CUDAENV_GUARD is 'never'. */
bool guard_is_off(void);

/*
 * Reads the pin as it is now, and returns 1; or 0 if there is none. It is the working directory's, or else
 * that of GUARD_VARIABLE's project, since builds also run in temporary folders.
 */
must_check int guard_read_pin(const struct roots *roots, struct selection *pinned, struct error *err);

/* What the environment selects, as the guard's programs see it. */
struct guard {
	const char *view;     /* NULL if nothing is selected */
	struct prefix prefix; /* empty if the selected version is not installed */
	bool is_on;
};

void guard_init(struct guard *guard);
/* Sets `is_on`. Fails if a pin applies and the environment is for another prefix, as after `git checkout`. */
must_check int guard_check_pin(struct guard *guard, struct error *err);
/*
 * For an error about another toolkit at `path`: adds the command that makes the build use the selected one.
 */
int guard_advise(const struct guard *guard, const char *path, struct error *err);
void guard_clear(struct guard *guard);
/* Splits a response file as gcc and the linker do: at white space, with quotes and backslashes. */
void guard_split_response(struct strv *words, const char *text);

/* Each checks and adjusts a command, whose first word is then the program to run. */
must_check int guard_nvcc(struct strv *argv, struct strv *env, struct error *err);
must_check int guard_linker(struct strv *argv, struct strv *env, struct error *err);
/* The text of the two headers. An empty prefix means a version that is not installed. */
char *guard_nvcc_header(const char *view, const struct prefix *prefix);
char *guard_host_header(const char *view, const struct prefix *prefix, const char *name);
/* Whether this bin/nvcc is a launcher that runs guard_nvcc. */
bool guard_is_launcher(const char *nvcc);
