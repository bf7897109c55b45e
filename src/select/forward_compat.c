#include "select/forward_compat.h"
#include "base/file.h"
#include "base/path.h"

/*
 * The newest branch of compat libraries that each kernel branch accepts, from NVIDIA's matrix and the
 * conditions of its container images; 0 while the branch is supported. A branch with no row gets none.
 */
static const struct {
	int kernel, newest;
} branches[] = {{418, 510}, {440, 470}, {450, 535}, {460, 510}, {470, 570}, {510, 530},
		{515, 530}, {525, 550}, {535, 610}, {550, 590}, {560, 575}, {565, 580},
		{570, 610}, {575, 590}, {580, 0},   {590, 610}, {595, 0},   {620, 0}};

static char *kernel_file(const char *path)
{
	return file_text(setting("CUDAENV_SYSROOT") ?: OS_UNIX_TOP "/", path);
}

struct version forward_compat_kernel_driver(void)
{
	auto_free char *bare = kernel_file("sys/module/nvidia/version");
	auto_free char *line = bare ? NULL : kernel_file("proc/driver/nvidia/version");
	scoped(strv) words = {0};

	strv_split(&words, bare ?: line, " \n");
	vec_each (word, &words)
		if (version_of(*word).count > 1)
			return version_of(*word);
	return (struct version){0};
}

struct short_text forward_compat_driver_text(struct version release)
{
	struct short_text out;

	snprintf(out.text, sizeof(out.text), release.count > 2 ? "%d.%02d.%02d" : "%d.%02d", release.part[0],
		 release.part[1], release.part[2]);
	return out;
}

static bool is_admitted(int kernel, int compat)
{
	for (size_t i = 0; i < COUNT(branches); i++)
		if (branches[i].kernel == kernel)
			return !branches[i].newest || compat <= branches[i].newest;
	return kernel > branches[COUNT(branches) - 1].kernel;
}

/* The workstation cards that NVIDIA lists as NGC Server Ready; any other such card gives error 804. */
static bool is_entitled(const char *model)
{
	return !text_matches(model,
			     "*GeForce* *TITAN* *Quadro* *RTX* *NVS* *T[456][05]0* *T[12][02]00* *Laptop*") ||
	       text_matches(model, "*RTX?[68]000* *RTX?A6000* *Server?Edition*");
}

static char *find_unentitled_gpu(void)
{
	scoped(strv) files = {0};

	path_glob(&files, setting("CUDAENV_SYSROOT") ?: OS_UNIX_TOP "/",
		  "proc/driver/nvidia/gpus/*/information");
	vec_each (file, &files) {
		auto_free char *text = file_text(NULL, *file);
		const char *line = text ? text_after(text, "Model:") : NULL;
		auto_free char *model = line ? xstrndup(line, strcspn(line, "\n")) : NULL;

		if (model && !is_entitled(model))
			return xstrdup(text_trim(model));
	}
	return NULL;
}

char *forward_compat_obstacle(struct version release)
{
	struct version kernel = forward_compat_kernel_driver();

	if (!kernel.count)
		return xstrdup("no NVIDIA kernel module is loaded here");
	if (kernel.part[0] >= release.part[0])
		return xasprintf("the driver %s is already as new as the compat libraries (branch %d)",
				 forward_compat_driver_text(kernel).text, release.part[0]);
	if (!is_admitted(kernel.part[0], release.part[0]))
		return xasprintf(
			"NVIDIA does not support the compat libraries of branch %d with the driver %s",
			release.part[0], forward_compat_driver_text(kernel).text);

	auto_free char *gpu = find_unentitled_gpu();

	return gpu ? xasprintf("NVIDIA supports it on data-center GPUs, and this is a %s", gpu) : NULL;
}

struct version forward_compat_release(const char *path)
{
	auto_free char *link = path_join(path, "compat/libcuda.so.1");
	auto_free char *target = path_link_target(link);

	/* A prefix that borrows a toolkit links to that toolkit's link. */
	if (target && *target == '/')
		text_replace(&target, path_link_target(target));

	struct version release = version_of(target ? text_after(path_name(target), "libcuda.so.") : NULL);

	return release.part[0] > 100 ? release : (struct version){0};
}

int forward_compat_folder(const struct prefix *prefix, char **folder, struct error *err)
{
	const struct receipt *receipt = &prefix->receipt;
	const char *mode = setting("CUDAENV_COMPAT") ?: "auto";
	bool always = strcasecmp(mode, "always") == 0, never = strcasecmp(mode, "never") == 0;

	if (!always && !never && strcasecmp(mode, "auto") != 0)
		return error_set(err, "CUDAENV_COMPAT is '%s', not 'auto', 'always' or 'never'", mode);
	if (never || !(receipt->adopted || receipt->plan.base ||
		       components_find(&receipt->plan.components, FORWARD_COMPAT_COMPONENT)))
		return 0;

	struct version release = always ? (struct version){0} : forward_compat_release(prefix->path);
	auto_free char *obstacle = release.count ? forward_compat_obstacle(release) : NULL;

	if (always ? path_holds(prefix->path, "compat/libcuda.so.1") : release.count && !obstacle)
		*folder = path_join(prefix->path, "compat");
	return 0;
}
