#include "ops/launch.h"

int launch_gpu(struct launch *launch, struct error *err)
{
	(void)launch;
	(void)err;
	return 0;
}
