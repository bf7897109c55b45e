/*
 * A stand-in libcuda.so.1 and libnvidia-ml.so.1, whose machine is FAKE_MACHINE: "RELEASE CUDA [CC=NAME,...]",
 * as in "580.95.05 13000 9.0=H100,6.1=GTX 1080". FAKE_INIT is cuInit's error code, or "hang" or "crash".
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *field(int index)
{
	const char *at = getenv("FAKE_MACHINE");

	while (at && index-- && (at = strchr(at, ' ')))
		at++;
	return at ?: "";
}

static const char *gpu(long index)
{
	const char *at = field(2);

	while (at && index-- && (at = strchr(at, ',')))
		at++;
	return at ?: "";
}

static int number(const char *text)
{
	return (int)strtol(text, NULL, 10);
}

int cuDriverGetVersion(int *version)
{
	*version = number(field(1));
	return 0;
}

int nvmlDeviceGetCount_v2(int *count)
{
	for (*count = 0; *gpu(*count);)
		++*count;
	return 0;
}

/* Only a single index in CUDA_VISIBLE_DEVICES hides the other GPUs. */
static int only_visible(void)
{
	const char *visible = getenv("CUDA_VISIBLE_DEVICES");

	return visible && strlen(visible) == 1 && *gpu(number(visible)) ? number(visible) : -1;
}

int cuDeviceGetCount(int *count)
{
	*count = 1;
	return only_visible() < 0 ? nvmlDeviceGetCount_v2(count) : 0;
}

int cuInit(void)
{
	const char *init = getenv("FAKE_INIT") ?: "0", *visible = getenv("CUDA_VISIBLE_DEVICES");

	if (strcmp(init, "hang") == 0)
		pause();
	if (strcmp(init, "crash") == 0)
		abort();
	return number(init) ?: !*gpu(0) || (visible && !*visible) ? 100 : 0;
}

int cuDeviceGet(int *device, int index)
{
	*device = only_visible() < 0 ? index : only_visible();
	return 0;
}

int cuDeviceGetName(char *name, int room, int device)
{
	const char *text = gpu(device) + strcspn(gpu(device), "=") + 1;

	snprintf(name, (size_t)room, "%.*s", (int)strcspn(text, ","), text);
	return 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int device)
{
	*value = number(gpu(device) + (attribute == 75 ? 0 : strcspn(gpu(device), ".") + 1));
	return 0;
}

int cuMemAlloc_v2(void **memory, size_t size)
{
	static char pool[4096], *next = pool;

	*memory = next;
	next += size;
	return 0;
}

int cuMemcpyHtoD_v2(void *to, const void *from, size_t size)
{
	memcpy(to, from, size);
	return 0;
}

int cuMemcpyDtoH_v2(void *to, const void *from, size_t size) __attribute__((alias("cuMemcpyHtoD_v2")));

int cuCtxSynchronize(void)
{
	return 0;
}

int cuCtxSetCurrent(void) __attribute__((alias("cuCtxSynchronize")));
int cuDevicePrimaryCtxRetain(void) __attribute__((alias("cuCtxSynchronize")));
int nvmlInit_v2(void) __attribute__((alias("cuCtxSynchronize")));

int nvmlSystemGetDriverVersion(char *version, unsigned room)
{
	snprintf(version, room, "%.*s", (int)strcspn(field(0), " "), field(0));
	return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, intptr_t *device)
{
	*device = index;
	return 0;
}

int nvmlDeviceGetName(intptr_t device, char *name, unsigned room)
{
	return cuDeviceGetName(name, (int)room, (int)device);
}

int nvmlDeviceGetCudaComputeCapability(intptr_t device, int *major, int *minor)
{
	return cuDeviceGetAttribute(major, 75, (int)device) || cuDeviceGetAttribute(minor, 76, (int)device);
}
