/* The demands of needs, driver and GPUs in words, and the search for two that exclude each other. */
#include "choose/fit.h"

char *demand_of_need(const struct need *need)
{
	auto_free char *subject = need_subject(need);
	scoped(strv) ranges = {0};

	vec_each (option, need) {
		const struct framework_build *build = &option->build;
		struct short_text versions = range_text((struct range){build->cuda_from, build->cuda_to});
		auto_free char *range =
			*versions.text ? xasprintf("CUDA %s", versions.text) : xstrdup("any CUDA");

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
	return xasprintf("the driver%s%s serves CUDA up to %s", *driver->release ? " " : "", driver->release,
			 version_text(driver->cuda).text);
}

char *demand_of_gpu(const struct compat *compat, const struct gpu *gpu)
{
	auto_free char *range = compat_toolkit_range(compat, gpu->cc);

	return xasprintf("the %s (compute capability %s) needs %s", gpu->name, version_text(gpu->cc).text,
			 range);
}

/* Parties are numbered: the needs, then the driver, then the GPUs. */
struct parties {
	const struct compat *compat;
	const struct driver *driver;
	const struct needs *needs;
};

static bool agree(const struct parties *parties, size_t one, size_t other)
{
	size_t count = parties->needs->len;
	struct driver machine = {0};
	scoped(needs) needs = {0};
	scoped(fits) fits = {0};

	for (size_t party = one; party <= other; party += other - one) {
		if (party < count) {
			needs_add_copy(&needs, &parties->needs->items[party]);
		} else if (party == count) {
			machine.cuda = parties->driver->cuda;
			memcpy(machine.release, parties->driver->release, sizeof(machine.release));
		} else {
			machine.gpus[machine.gpu_count++] = parties->driver->gpus[party - count - 1];
		}
		if (one == other)
			break;
	}
	fits_find(parties->compat, &machine, &needs, &fits);
	return fits.len;
}

/* A need's demand includes its cuDNN or its range of GPUs where the rival is at odds with that. */
static char *describe(const struct parties *parties, size_t party, size_t rival)
{
	size_t count = parties->needs->len;

	if (party >= count)
		return party == count
			       ? demand_of_driver(parties->driver)
			       : demand_of_gpu(parties->compat, &parties->driver->gpus[party - count - 1]);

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

int demands_collide(const struct compat *compat, const struct driver *driver, const struct needs *needs,
		    struct error *err)
{
	struct parties parties = {compat, driver, needs};
	size_t count = needs->len + 1 + driver->gpu_count;
	scoped(strv) all = {0};

	for (size_t one = 0; one < count; one++) {
		auto_free char *alone = describe(&parties, one, needs->len);

		if (!agree(&parties, one, one))
			return error_set(err, "nothing fits: %s, and cudaenv knows no such toolkit", alone);
		if (one != needs->len || driver->cuda.count)
			strv_add_unique(&all, alone);
	}
	for (size_t other = 1; other < count; other++)
		for (size_t one = 0; one < other; one++) {
			if (agree(&parties, one, other))
				continue;

			auto_free char *first = describe(&parties, one, other);
			auto_free char *second = describe(&parties, other, one);

			error_set(err, "nothing fits: %s, but %s", first, second);
			if (other < needs->len)
				error_hint(err,
					   "make the two agree, or ask for one alone: cudaenv suggest NEED");
			return -1;
		}

	auto_free char *joined = strv_join(&all, "; ");

	return error_set(err, "nothing fits all of these: %s", joined);
}
