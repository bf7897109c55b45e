#include "ops/launch_python_steps.h"

/* Sharing the downloads needs symbolic links, so on Windows the user gets a note instead. */
int launch_python_caches(struct python_launch *step, struct error *err)
{
	(void)err;
	if (step->command.installs && !python_command_has(&step->command, "--no-cache*"))
		report(step->launch->reporter,
		       "note: a cached wheel may have been built with another CUDA; --no-cache rebuilds it");
	return 0;
}
