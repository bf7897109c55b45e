#include "model/gpu_target.h"

enum {
	THOR = 101 /* sm_101 is in no family but its own */
};

static const char *const prefixes[] = {
	[GPU_CODE_MACHINE] = "sm_", [GPU_CODE_PTX] = "compute_", [GPU_CODE_LTO] = "lto_"};

const char *gpu_target_scan(const char *text, struct gpu_target *target)
{
	for (size_t code = 0; code < COUNT(prefixes); code++) {
		struct version number;
		const char *rest = version_scan(text_after(text, prefixes[code]) ?: "", &number);

		if (!rest || number.count != 1)
			continue;
		*target = (struct gpu_target){(enum gpu_code)code, number.part[0]};
		if (*rest == 'a' || *rest == 'f')
			target->suffix = *rest++;
		return rest;
	}
	return NULL;
}

struct short_text gpu_target_text(struct gpu_target target)
{
	struct short_text name;

	snprintf(name.text, sizeof(name.text), "%s%d%.1s", prefixes[target.code], target.number,
		 (char[]){target.suffix, 0});
	return name;
}

bool gpu_is_tegra(int number)
{
	return number == 32 || number == 53 || number == 62 || number == 72 || number == 87 || number == 88 ||
	       number == THOR;
}

bool gpu_target_runs_on(struct gpu_target target, struct version cc)
{
	int gpu = cc.part[0] * 10 + cc.part[1];

	if (target.number > gpu)
		return false;
	if (target.suffix == 'a' || (target.code == GPU_CODE_MACHINE && gpu_is_tegra(target.number)) ||
	    (target.suffix == 'f' && (gpu == THOR || target.number == THOR)))
		return target.number == gpu;
	if (target.suffix == 'f' || target.code == GPU_CODE_MACHINE)
		return target.number / 10 == cc.part[0];
	return true;
}

struct version gpu_ptx_cuda(struct version ptx)
{
	int major = ptx.part[0], minor = ptx.part[1];

	/* PTX 7.0 came with CUDA 11.0 and has kept step since, except that 8.5 served both 12.5 and 12.6. */
	if (major >= 7)
		return (struct version){2, {major + 4, minor + (major == 8 && minor > 5)}};
	if (major == 6)
		return minor < 3 ? (struct version){2, {9, minor}} : (struct version){2, {10, minor - 3}};
	return (struct version){2, {8, 0}};
}
