#include "base/path.h"
#include "base/text.h"
#include "host/driver.h"

const char driver_library[] = "nvcuda.dll";
const char driver_advice[] = "install NVIDIA's driver for this GPU, which needs administrator rights";

/* Only DCH drivers put it in System32. */
void *driver_open_nvml(void)
{
	auto_free char *older =
		path_join(setting("ProgramW6432") ?: OS_UNIX_TOP, "NVIDIA Corporation/NVSMI/nvml.dll");

	return dlopen("nvml.dll", RTLD_LAZY) ?: dlopen(older, RTLD_LAZY);
}

int driver_run_child(struct process *child, bool initialise, struct error *err)
{
	auto_free char *self = path_of_self();

	/* Starting a process is slow on Windows, and that time must not count against the driver. */
	child->timeout_ms += 2000;
	return process_run(child, ARGV(self, "__probe", "driver", initialise ? "compute" : "load"), err);
}
