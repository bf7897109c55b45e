#include "doctor/binary_check.h"
#include "host/platform.h"

#define REBUILD_FOR_GPU "rebuild it for this GPU: cudaenv run --gpu native -- BUILD_COMMAND"

/* From the worst to the best. */
enum support {
	SUPPORT_NONE,
	SUPPORT_PTX_TOO_NEW,
	SUPPORT_PTX,
	SUPPORT_MACHINE_CODE,
};

static bool check_platform(const struct binary *binary, struct findings *findings)
{
	int own = platform_of_machine(0)->machine;

	if (!binary->is_for_windows && (!binary->elf.machine || binary->elf.machine == own))
		return true;
	findings_advise(
		findings, "binary-other-platform", SEVERITY_ERROR,
		xasprintf("%s is built for %s, and this machine runs Linux on %s", binary->name,
			  binary->is_for_windows ? "Windows" : platform_processor_name(binary->elf.machine),
			  platform_processor_name(own)),
		NULL);
	return false;
}

static bool check_driver(const struct binary_host *host, const struct binary *binary, struct version cuda,
			 struct findings *findings)
{
	auto_free char *problem = compat_driver_problem(host->compat, host->driver, cuda);

	if (problem)
		findings_advise(findings, "binary-driver-too-old", SEVERITY_ERROR,
				xasprintf("%s cannot use the GPU: %s", binary->name, problem),
				xstrdup("upgrade the driver, or rebuild it with the version that "
					"'cudaenv suggest' names"));
	return !problem;
}

/* LTO code is compiled by a later link step, for a GPU that is not known yet. */
static bool is_runnable(const struct fatbin_target *found)
{
	return found->has_kernels && found->target.code != GPU_CODE_LTO;
}

/* `ptx_cuda` is set to the driver that its oldest usable PTX needs. */
static enum support support_for(const struct binary_host *host, const struct binary *binary,
				struct version cc, struct version *ptx_cuda)
{
	*ptx_cuda = (struct version){0};
	vec_each (found, &binary->code) {
		if (!is_runnable(found) || !gpu_target_runs_on(found->target, cc))
			continue;
		if (found->target.code == GPU_CODE_MACHINE)
			return SUPPORT_MACHINE_CODE;
		if (!ptx_cuda->count || version_compare(found->cuda, *ptx_cuda) < 0)
			*ptx_cuda = found->cuda;
	}
	if (!ptx_cuda->count)
		return SUPPORT_NONE;
	return compat_driver_fit(host->driver, *ptx_cuda) == DRIVER_FITS ? SUPPORT_PTX : SUPPORT_PTX_TOO_NEW;
}

static char *runnable_targets(const struct binary *binary)
{
	struct strbuf names = {0};

	vec_each (found, &binary->code)
		if (is_runnable(found)) {
			strbuf_separate(&names, ", ");
			strbuf_puts(&names, gpu_target_text(found->target).text);
		}
	return strbuf_detach(&names);
}

static void check_gpu(const struct binary_host *host, const struct binary *binary, const struct gpu *gpu,
		      enum severity severity, struct findings *findings)
{
	auto_free char *title =
		xasprintf("the %s (compute capability %s)", gpu->name, version_text(gpu->cc).text);
	auto_free char *targets = runnable_targets(binary);
	struct version ptx_cuda;
	enum support support = support_for(host, binary, gpu->cc, &ptx_cuda);

	if (support == SUPPORT_NONE)
		findings_advise(findings, "binary-no-gpu-code", severity,
				xasprintf("%s has no code for %s, only %s", binary->name, title, targets),
				xstrdup(REBUILD_FOR_GPU));
	else if (support == SUPPORT_PTX_TOO_NEW)
		findings_advise(findings, "binary-ptx-too-new", severity,
				xasprintf("%s has only PTX for %s; that PTX is from CUDA %s, and the driver "
					  "compiles PTX up to CUDA %s",
					  binary->name, title, version_text(ptx_cuda).text,
					  version_text(host->driver->cuda).text),
				xstrdup(REBUILD_FOR_GPU));
	else if (support == SUPPORT_PTX)
		findings_advise(
			findings, "binary-only-ptx", SEVERITY_OK,
			xasprintf("%s has only PTX for %s, so its first start is slow while the driver "
				  "compiles that",
				  binary->name, title),
			NULL);
}

/* If the binary can use one GPU, the others only get a warning: they may be there only to drive a display. */
static void check_gpus(const struct binary_host *host, const struct binary *binary, struct findings *findings)
{
	const struct driver *driver = host->driver;
	auto_free char *targets = runnable_targets(binary);
	enum severity severity = SEVERITY_ERROR;
	struct version unused;

	if (!*targets)
		return;
	for (size_t i = 0; i < driver->gpu_count; i++)
		if (support_for(host, binary, driver->gpus[i].cc, &unused) >= SUPPORT_PTX)
			severity = SEVERITY_WARNING;
	for (size_t i = 0; i < driver->gpu_count; i++)
		check_gpu(host, binary, &driver->gpus[i], severity, findings);
}

void binary_check(struct binary_host *host, const struct binaries *siblings, const struct binary *binary,
		  struct findings *findings)
{
	if (!check_platform(binary, findings))
		return;
	if (check_driver(host, binary, binary_cuda(binary), findings) &&
	    check_driver(host, binary, binary->linked_cuda, findings))
		check_gpus(host, binary, findings);
	binary_check_torch(host, siblings, binary, findings);
}

void binary_host_clear(struct binary_host *host)
{
	vec_each (library, host)
		mapping_clear(&library->file);
	free(take(*host).items);
}
