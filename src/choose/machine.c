#include "choose/machine.h"
#include "base/path.h"
#include "host/platform.h"
#include "select/forward_compat.h"

#include <dlfcn.h>

enum {
	TIMEOUT_MS = 5000
};

int machine_ask(struct machine *machine, struct error *err)
{
	if (!machine->compat.toolkits.len)
		compat_init(&machine->compat);
	if (!machine->known && driver_probe(&machine->driver, false, TIMEOUT_MS, err) < 0)
		return -1;
	machine->known = true;
	return 0;
}

bool machine_needs_compat(struct version cuda)
{
	struct version branch =
		forward_compat_kernel_driver().count ? compat_driver_branch(cuda) : (struct version){0};
	auto_free char *obstacle = branch.count ? forward_compat_obstacle(branch) : NULL;

	return branch.count && !obstacle && strcasecmp(setting("CUDAENV_COMPAT") ?: "", "never") != 0;
}

int machine_libstdcxx(void)
{
	/* The last number of libstdc++.so.6.0.N, from gcc 5 on. gcc 9.3 and 10 share 28. */
	static const int firsts[] = {21, 22, 23, 25, 26, 28, 29, 30, 31, 33, 34};
	auto_free char *path = os_library_path(dlopen("libstdc++.so.6", RTLD_LAZY));
	int gcc = 0;

	if (!path)
		return 0;

	auto_free char *real = realpath(path, NULL);
	int number = version_of(text_after(path_name(real ?: ""), "libstdc++.so.6.0.")).part[0];

	for (size_t i = 0; i < COUNT(firsts) && number >= firsts[i]; i++)
		gcc = 5 + (int)i + (i + 1 == COUNT(firsts) ? number - firsts[i] : 0);
	return gcc;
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
