#include "host/driver.h"
#include "base/path.h"
#include "base/process.h"
#include "base/text.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

enum {
	ATTRIBUTE_CC_MAJOR = 75,
	ATTRIBUTE_CC_MINOR = 76
};

#define CALL(library, name, parameters, ...)                                                                 \
	({                                                                                                   \
		int(*function_) parameters = dlsym(library, name);                                           \
		function_ ? function_(__VA_ARGS__) : -1;                                                     \
	})

static void ask_version(void *cuda, struct driver *driver)
{
	auto_free char *path = dlsym(cuda, "cuDriverGetVersion") ? os_library_path(cuda) : NULL;
	auto_free char *real = path ? realpath(path, NULL) : NULL;
	int number = 0;

	snprintf(driver->library, sizeof(driver->library), "%s", real ?: path ?: "");
	if (CALL(cuda, "cuDriverGetVersion", (int *), &number) == CUDA_ERROR_STUB)
		driver->init_error = CUDA_ERROR_STUB;
	driver->cuda = version_from_cuda(number);
}

static void ask_nvml(struct driver *driver)
{
	void *nvml = driver_open_nvml(), *device;
	unsigned count = 0;

	if (!nvml || (driver->nvml_error = CALL(nvml, "nvmlInit_v2", (void))))
		return;
	CALL(nvml, "nvmlSystemGetDriverVersion", (char *, unsigned), driver->release,
	     sizeof(driver->release));
	CALL(nvml, "nvmlDeviceGetCount_v2", (unsigned *), &count);
	for (unsigned i = 0; i < count && i < COUNT(driver->gpus); i++) {
		struct gpu gpu = {.cc.count = 2};

		if (CALL(nvml, "nvmlDeviceGetHandleByIndex_v2", (unsigned, void **), i, &device) ||
		    CALL(nvml, "nvmlDeviceGetCudaComputeCapability", (void *, int *, int *), device,
			 &gpu.cc.part[0], &gpu.cc.part[1]))
			continue;
		CALL(nvml, "nvmlDeviceGetName", (void *, char *, unsigned), device, gpu.name,
		     sizeof(gpu.name));
		driver->gpus[driver->gpu_count++] = gpu;
	}
}

static void ask_devices(void *cuda, struct driver *driver)
{
	int count = 0, device = 0;

	driver->init_error = CALL(cuda, "cuInit", (unsigned), 0);
	if (driver->init_error)
		return;
	CALL(cuda, "cuDeviceGetCount", (int *), &count);
	driver->gpu_count = 0;
	for (int i = 0; i < count && i < (int)COUNT(driver->gpus); i++) {
		struct gpu gpu = {.cc.count = 2};

		CALL(cuda, "cuDeviceGet", (int *, int), &device, i);
		CALL(cuda, "cuDeviceGetName", (char *, int, int), gpu.name, sizeof(gpu.name), device);
		CALL(cuda, "cuDeviceGetAttribute", (int *, int, int), &gpu.cc.part[0], ATTRIBUTE_CC_MAJOR,
		     device);
		CALL(cuda, "cuDeviceGetAttribute", (int *, int, int), &gpu.cc.part[1], ATTRIBUTE_CC_MINOR,
		     device);
		driver->gpus[driver->gpu_count++] = gpu;
	}
	if (!driver->gpu_count)
		driver->init_error = CUDA_ERROR_NO_DEVICE;
}

static void tell(int fd, const struct driver *driver)
{
	if (write(fd, driver, sizeof(*driver)) < 0)
		_exit(1);
}

/*
 * NVML lists every GPU, and in another order than CUDA does, so only cuInit can apply CUDA_VISIBLE_DEVICES.
 * That call is slow, and changes nothing that matters when all the GPUs are alike.
 */
static bool may_hide_gpus(const struct driver *driver)
{
	for (size_t i = 1; getenv("CUDA_VISIBLE_DEVICES") && i < driver->gpu_count; i++)
		if (version_compare(driver->gpus[i].cc, driver->gpus[0].cc) != 0)
			return true;
	return false;
}

/* Sends what it knows after each step, so that a hang loses only the last step. */
void driver_answer(int output, bool initialise)
{
	struct driver driver = {.hung = true};
	int fd = dup(output);

	/* Whatever the driver prints must not mix with the answer. */
	dup2(STDERR_FILENO, output);

	void *cuda = dlopen(driver_library, RTLD_LAZY);

	if (cuda)
		ask_version(cuda, &driver);
	tell(fd, &driver);
	ask_nvml(&driver);
	tell(fd, &driver);
	if (cuda && !driver.init_error && (initialise || !driver.gpu_count || may_hide_gpus(&driver)))
		ask_devices(cuda, &driver);
	driver.hung = false;
	tell(fd, &driver);
}

int driver_probe(struct driver *driver, bool initialise, int timeout_ms, struct error *err)
{
	scoped(process) child = {.timeout_ms = timeout_ms, .errors_apart = true};

	*driver = (struct driver){.hung = true};
	if (driver_run_child(&child, initialise, err) < 0)
		return -1;

	size_t answers = child.output.len / sizeof(*driver);
	const char *suffix;

	if (answers)
		memcpy(driver, child.output.data + (answers - 1) * sizeof(*driver), sizeof(*driver));
	/*
	 * Without NVML, the driver's release comes from the library's file name, except for WSL2's
	 * libcuda.so.1.1.
	 */
	suffix = text_after(path_name(driver->library), "libcuda.so.");
	if (!*driver->release && version_of(suffix).part[0] > 100)
		snprintf(driver->release, sizeof(driver->release), "%s",
			 version_of(suffix).count ? suffix : "");
	return 0;
}

bool driver_is_usable(const struct driver *driver)
{
	return *driver->library && !driver->init_error && !driver->hung && driver->gpu_count;
}

bool driver_is_absent(const struct driver *driver)
{
	return !driver->hung && (!*driver->library || driver->init_error == CUDA_ERROR_NO_DEVICE);
}

char *driver_trouble(const struct driver *driver)
{
	const char *visible = getenv("CUDA_VISIBLE_DEVICES");

	if (driver->hung)
		return xstrdup("the driver does not answer");
	if (!*driver->library)
		return xasprintf("no NVIDIA driver here (%s does not load)", driver_library);
	if (driver->init_error == CUDA_ERROR_NO_DEVICE && visible)
		return xasprintf("no GPU is visible with CUDA_VISIBLE_DEVICES='%s'", visible);
	if (driver->init_error == CUDA_ERROR_NO_DEVICE)
		return xstrdup("the driver finds no GPU");
	return xasprintf("CUDA error %d; the libcuda is %s", driver->init_error, driver->library);
}
