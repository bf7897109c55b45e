#include "verify/probe.h"
#include "host/driver.h"

void probe_note(struct probe *probe, const char *name, int status)
{
	if (status && !probe->failed && probe->tells_code)
		dprintf(probe->output, "error %d\n", status);
	else if (status && !probe->failed)
		dprintf(probe->output, "failed %s returned %d\n", name, status);
	probe->failed |= status != 0;
}

void probe_open_gpu(struct probe *probe)
{
	void *context = NULL;
	int device = 0;

	probe->driver = dlopen(driver_library, RTLD_LAZY);
	CALL(probe, driver, "cuInit", (unsigned), 0);
	CALL(probe, driver, "cuDeviceGet", (int *, int), &device, 0);
	CALL(probe, driver, "cuDevicePrimaryCtxRetain", (void **, int), &context, device);
	CALL(probe, driver, "cuCtxSetCurrent", (void *), context);
}
