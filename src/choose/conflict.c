/* Describes what the needs, the driver and the GPUs require, and finds two of them that conflict. */
#include "choose/fit.h"

char *demand_of_need(const struct need *need)
{
	auto_free char *subject = need_subject(need);
	scoped(strv) ranges = {0};

	vec_each (option, need) {
		const struct framework_build *build = &option->build;
		auto_free char *range = range_describe_cuda((struct range){build->cuda_from, build->cuda_to});

		strv_add_unique(&ranges, range);
	}

	auto_free char *joined = strv_join(&ranges, " or ");

	if (ranges.len > 4)
		return xasprintf("%s has builds from %s to %s", subject, ranges.items[ranges.len - 1],
				 ranges.items[0]);
	return xasprintf("%s needs %s", subject, joined);
}

char *demand_of_driver(const struct driver *driver)
{
	return xasprintf("the driver%s%s supports CUDA up to %s", *driver->release ? " " : "",
			 driver->release, version_text(driver->cuda).text);
}

char *demand_of_gpu(const struct compat *compat, const struct gpu *gpu)
{
	auto_free char *range = compat_toolkit_range(compat, gpu->cc);

	return xasprintf("the %s (compute capability %s) needs %s", gpu->name, version_text(gpu->cc).text,
			 range);
}

/* Parties are numbered: the needs, then the driver, then the GPUs. */
struct parties {
	const struct machine *machine;
	const struct driver *driver;
	const struct needs *needs;
};

static bool agree(const struct parties *parties, size_t one, size_t other)
{
	size_t count = parties->needs->len;
	struct machine machine = {.is_here = parties->machine->is_here, .compat = parties->machine->compat};
	scoped(needs) needs = {0};
	scoped(fits) fits = {0};

	for (size_t party = one; party <= other; party += other - one) {
		if (party < count) {
			needs_add_copy(&needs, &parties->needs->items[party]);
		} else if (party == count) {
			machine.driver = *parties->driver;
			machine.driver.gpu_count = 0;
		} else {
			machine.driver.gpus[machine.driver.gpu_count++] =
				parties->driver->gpus[party - count - 1];
		}
		if (one == other)
			break;
	}
	fits_find(&machine, &needs, &fits);
	return fits.len;
}

/* Mentions a need's cuDNN or its range of GPUs if that is what the other requirement conflicts with. */
static char *describe(const struct parties *parties, size_t party, size_t rival)
{
	size_t count = parties->needs->len;

	if (party >= count)
		return party == count ? demand_of_driver(parties->driver)
				      : demand_of_gpu(&parties->machine->compat,
						      &parties->driver->gpus[party - count - 1]);

	const struct need *need = &parties->needs->items[party];
	const struct framework_build *build = &need->items->build;
	struct range gpus = {build->cc_min, build->cc_max};
	auto_free char *demand = demand_of_need(need);

	if (rival > count && !range_holds(gpus, parties->driver->gpus[rival - count - 1].cc))
		return xasprintf("%s and compute capability %s", demand, range_text(gpus).text);
	if (rival < count && build->needs_cudnn && parties->needs->items[rival].items->build.needs_cudnn &&
	    version_compare_shared(version_cut(build->cudnn_from, 1),
				   parties->needs->items[rival].items->build.cudnn_from))
		return xasprintf("%s with cuDNN %d", demand, build->cudnn_from.part[0]);
	return take(demand);
}

/* If the toolkit fits the machine and only the cuDNN that a need requires does not, says why. */
static char *cudnn_conflict(const struct machine *machine, const struct need *need)
{
	struct machine nowhere = {.compat = machine->compat};
	scoped(fits) fits = {0};
	scoped(strv) cudnns = {0};
	auto_free char *problem = NULL;

	fits_find(&nowhere, &(struct needs){(struct need *)need, 1}, &fits);
	if (!fits.len || !fits.items->needs_cudnn ||
	    compat_driver_fit(&machine->driver, fits.items->cuda) == DRIVER_TOO_OLD)
		return NULL;
	fit_cudnns(machine, fits.items, &cudnns, &problem);
	return cudnns.len ? NULL : take(problem);
}

char *conflict_describe(const struct machine *machine, const struct needs *needs, bool *is_among_needs)
{
	struct parties parties = {machine, &machine->driver, needs};
	size_t count = needs->len + 1 + machine->driver.gpu_count;
	scoped(strv) all = {0};

	*is_among_needs = false;
	for (size_t one = 0; one < count; one++) {
		auto_free char *alone = describe(&parties, one, needs->len);

		if (!agree(&parties, one, one))
			return xasprintf("%s, and cudaenv knows no such toolkit", alone);
		if (one != needs->len || machine->driver.cuda.count)
			strv_add_unique(&all, alone);
	}
	for (size_t other = 1; other < count; other++)
		for (size_t one = 0; one < other; one++) {
			if (agree(&parties, one, other))
				continue;
			*is_among_needs = other < needs->len;

			auto_free char *first = describe(&parties, one, other);
			auto_free char *second = describe(&parties, other, one);
			auto_free char *cudnn = one < needs->len && !*is_among_needs
							? cudnn_conflict(machine, &needs->items[one])
							: NULL;

			return cudnn ? xasprintf("%s and cuDNN, but %s", first, cudnn)
				     : xasprintf("%s, but %s", first, second);
		}
	return strv_join(&all, "; ");
}
