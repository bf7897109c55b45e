#include "choose/machine.h"
#include "host/gpu_list.h"
#include "host/platform.h"
#include "host/system.h"
#include "select/forward_compat.h"

#include <dlfcn.h>

enum {
	TIMEOUT_MS = 10000
};

int machine_ask(struct machine *machine, struct error *err)
{
	if (machine->is_here)
		return 0;
	compat_clear(&machine->compat);
	compat_init(&machine->compat);
	if (driver_probe(&machine->driver, false, TIMEOUT_MS, err) < 0 ||
	    gpu_list_apply(machine->gpus, &machine->driver, err) < 0)
		return -1;
	machine->is_here = true;
	return 0;
}

bool machine_needs_compat(struct version cuda)
{
	struct version branch =
		forward_compat_kernel_driver().count ? compat_driver_branch(cuda) : (struct version){0};
	auto_free char *obstacle = branch.count ? forward_compat_obstacle(branch) : NULL;

	return branch.count && !obstacle && strcasecmp(setting("CUDAENV_COMPAT") ?: "", "never") != 0;
}

bool machine_requires_compat(struct version cuda)
{
	/* A driver runs the machine code of every minor of its own CUDA major. */
	return machine_needs_compat(cuda) && machine_needs_compat((struct version){2, {cuda.part[0], 0}});
}

int machine_libstdcxx(void)
{
	auto_free char *path = os_library_path(dlopen("libstdc++.so.6", RTLD_LAZY));

	return system_libstdcxx_gcc(path);
}

static void add_misfit(struct strv *misfits, char *problem)
{
	if (problem)
		strv_add_unique(misfits, problem);
	free(problem);
}

int machine_misfits(struct machine *machine, const struct plan *plan, struct strv *misfits, struct error *err)
{
	const struct driver *driver = &machine->driver;
	const struct platform *platform;

	if (platform_find(plan->platform, &platform, err) < 0)
		return -1;
	if (!platform_is_native(platform))
		return 0;
	if (machine_ask(machine, err) < 0)
		return -1;
	if (!components_find(&plan->components, FORWARD_COMPAT_COMPONENT) ||
	    !machine_needs_compat(plan->cuda))
		add_misfit(misfits, compat_driver_problem(&machine->compat, driver, plan->cuda));
	for (size_t i = 0; i < driver->gpu_count; i++)
		add_misfit(misfits, compat_gpu_problem(&machine->compat, &driver->gpus[i], plan->cuda));
	library_each (i)
		if (plan->libraries[i].count)
			add_misfit(misfits, compat_library_problem(&machine->compat, driver, i,
								   plan->libraries[i], plan->cuda));
	return 0;
}

void machine_clear(struct machine *machine)
{
	compat_clear(&machine->compat);
}
