/* Starting the command of `run` or `exec`: its arguments and environment, with a prefix selected. */
#pragma once

#include "choose/machine.h"
#include "select/prefix.h"

enum private_link {
	PRIVATE_LINK_AUTO,
	PRIVATE_LINK_ALWAYS,
	PRIVATE_LINK_NEVER,
};

struct launch {
	const struct roots *roots;
	struct reporter *reporter;
	struct machine *machine;     /* machine_ask() probes the driver at most once */
	const struct prefix *prefix; /* empty for the version `system` */
	const char *gpus;            /* --gpu, else CUDAENV_GPU, else NULL */
	enum private_link private_link;
	bool is_run; /* `run` sets defaults for builds and enters the Python environment; `exec` does not */

	struct strv argv, env; /* filled by launch_prepare */
};

/* Works out the arguments and the environment. May move this process into a private mount namespace. */
must_check int launch_prepare(struct launch *launch, char *const *command, struct error *err);
void launch_clear(struct launch *launch);

/* The steps of launch_prepare, in order. Each is defined in its own file, and may change `argv` and `env`. */
must_check int launch_gpu(struct launch *launch, struct error *err);
must_check int launch_python(struct launch *launch, struct error *err);
must_check int launch_link(struct launch *launch, struct error *err);
