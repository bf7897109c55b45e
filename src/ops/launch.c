#include "ops/launch.h"
#include "base/environ.h"
#include "shell/activation.h"
#include "shell/guard.h"

int launch_prepare(struct launch *launch, char *const *command, struct error *err)
{
	scoped(activation) activation = {.guarded = xstrdup(GUARD_ANYWHERE), .reporter = launch->reporter};

	strv_add_all(&launch->argv, (const char *const *)command);
	if (activation_init(&activation, launch->prefix, err) < 0)
		return -1;
	environ_init(&launch->env);
	activation_apply(&activation, &launch->env);
	/* Makes the shims that the command runs select the same prefix. */
	environ_set(&launch->env, "CUDAENV_VERSION", launch->prefix->name ?: "system");
	/* A loaded module may stand for another prefix of the same name. */
	if (!text_is(setting("CUDAENV_MODULE"), launch->prefix->folder))
		environ_set(&launch->env, "CUDAENV_MODULE", NULL);
	/* tcsh's alias sets this for every command, but a script that the command runs has no such alias. */
	environ_set(&launch->env, "CUDAENV_SHELL", NULL);
	if (launch_gpu(launch, err) < 0 || launch_python(launch, err) < 0)
		return -1;
	return launch_link(launch, err);
}

void launch_clear(struct launch *launch)
{
	strv_clear(&launch->argv);
	strv_clear(&launch->env);
}
