/* Windows has no views, so nothing runs the shim as a linker. */
#include "shell/guard.h"

int guard_linker(struct strv *argv, struct strv *env, struct error *err)
{
	(void)argv;
	(void)env;
	return error_of(err, ERROR_USAGE, GUARD_LINKER_NAME " is not used on Windows");
}
