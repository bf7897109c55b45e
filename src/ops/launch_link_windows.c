/* Windows has no system link, and no mount namespaces. */
#include "ops/launch.h"

int launch_link(struct launch *launch, struct error *err)
{
	if (launch->private_link == PRIVATE_LINK_ALWAYS)
		return error_of(err, ERROR_USAGE, "--private-link works on Linux only");
	return 0;
}
