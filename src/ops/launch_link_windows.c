#include "ops/launch.h"

int launch_link(struct launch *launch, struct error *err)
{
	(void)launch;
	(void)err;
	return 0;
}
