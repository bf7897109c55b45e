#include "verify/nvrtc_probe.h"
#include "base/data.h"
#include "base/text.h"
#include "verify/probe.h"

enum {
	ITEMS = 256
};

static void *compile(struct probe *probe, const char *target, const char *headers)
{
	auto_free char *source = data_text("kernel.cu");
	auto_free char *include = *headers ? xasprintf("-I%s", headers) : xstrdup("-DWITHOUT_HEADERS");
	auto_free char *cccl = xasprintf("%s/cccl", include);
	const char *options[] = {include, *headers ? cccl : "-w", target};
	void *program = NULL;
	size_t size = 0;

	CALL(probe, library, "nvrtcCreateProgram", (void **, const char *, const char *, int, void *, void *),
	     &program, source, "kernel.cu", 0, NULL, NULL);
	CALL(probe, library, "nvrtcCompileProgram", (void *, int, const char **), program, target ? 3 : 2,
	     options);
	if (!probe->failed || !program)
		return program;

	struct probe again = {probe->output, probe->library};

	CALL(&again, library, "nvrtcGetProgramLogSize", (void *, size_t *), program, &size);

	auto_free char *log = xcalloc(size + 1, 1);

	CALL(&again, library, "nvrtcGetProgramLog", (void *, char *), program, log);
	dprintf(probe->output, "%s\n", log);
	return NULL;
}

static void run(struct probe *probe, const char *image)
{
	int values[ITEMS] = {0}, sum = 0;
	device_memory memory = 0;
	void *module = NULL, *kernel = NULL;

	probe->tells_code = true;
	probe_open_gpu(probe);
	CALL(probe, driver, "cuModuleLoadData", (void **, const void *), &module, image);
	CALL(probe, driver, "cuModuleGetFunction", (void **, void *, const char *), &kernel, module,
	     "square");
	CALL(probe, driver, "cuMemAlloc_v2", (device_memory *, size_t), &memory, sizeof(values));
	CALL(probe, driver, "cuLaunchKernel",
	     (void *, int, int, int, int, int, int, int, void *, void **, void *), kernel, 1, 1, 1, ITEMS, 1,
	     1, 0, NULL, (void *[]){&memory}, NULL);
	CALL(probe, driver, "cuMemcpyDtoH_v2", (void *, device_memory, size_t), values, memory,
	     sizeof(values));
	for (size_t i = 0; i < ITEMS; i++)
		sum += values[i];
	if (!probe->failed)
		dprintf(probe->output, "result %d\n", sum);
}

void nvrtc_probe(const char *task, const char *library, const char *architecture, const char *headers,
		 int output)
{
	bool is_cubin = text_is(task, "cubin");
	auto_free char *target =
		*architecture ? xasprintf("-arch=%s_%s", is_cubin ? "sm" : "compute", architecture) : NULL;
	struct probe probe = {output, dlopen(library, RTLD_LAZY)};
	int major = 0, minor = 0;
	size_t size = 0;

	if (!probe.library) {
		dprintf(output, "failed it does not load: %s\n", dlerror());
		return;
	}

	void *program = compile(&probe, target, headers);

	CALL(&probe, library, "nvrtcVersion", (int *, int *), &major, &minor);
	CALL(&probe, library, is_cubin ? "nvrtcGetCUBINSize" : "nvrtcGetPTXSize", (void *, size_t *), program,
	     &size);

	auto_free char *image = xcalloc(size + 1, 1);

	CALL(&probe, library, is_cubin ? "nvrtcGetCUBIN" : "nvrtcGetPTX", (void *, char *), program, image);
	if (probe.failed)
		return;
	if (!text_is(task, "load"))
		run(&probe, image);
	else if (strstr(image, ".entry square("))
		dprintf(output, "compiled %d.%d\n", major, minor);
	else
		dprintf(output, "failed its PTX lacks the kernel\n");
}
