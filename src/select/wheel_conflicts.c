#include "select/wheel_conflicts.h"
#include "base/path.h"
#include "select/python.h"

/* The toolkit's wheels that hold shared libraries: each one's folder below nvidia/, and its component. */
static const char *const toolkit_wheels[][2] = {
	{"cuda_runtime", "cuda_cudart"}, {"cuda_nvrtc", "cuda_nvrtc"},
	{"cuda_cupti", "cuda_cupti"},    {"nvtx", "cuda_nvtx"},
	{"cublas", "libcublas"},         {"cufft", "libcufft"},
	{"curand", "libcurand"},         {"cusolver", "libcusolver"},
	{"cusparse", "libcusparse"},     {"cufile", "libcufile"},
	{"nvjitlink", "libnvjitlink"},   {"nvfatbin", "libnvfatbin"},
	{"nvjpeg", "libnvjpeg"},         {"npp", "libnpp"},
};

enum likeness {
	LIKENESS_ABSENT, /* the prefix has no such library */
	LIKENESS_SAME,
	LIKENESS_NEAR, /* a program that was built against the prefix runs as well with the wheel's */
	LIKENESS_OTHER,
};

/* nvidia-cuda-runtime-cu12 is cuda_runtime, for CUDA 12. The toolkit's wheels have no suffix from CUDA 13. */
static char *short_name(const struct python_package *wheel, struct version *major)
{
	char *name = xstrdup(text_after(wheel->name, "nvidia-")), *suffix = strrchr(name, '-');

	*major = version_of(suffix ? text_after(suffix, "-cu") : NULL);
	if (suffix && major->count)
		*suffix = '\0';
	for (char *dash = name; (dash = strchr(dash, '-'));)
		*dash = '_';
	return name;
}

static enum likeness compare(const struct prefix *prefix, const char *name, struct version version,
			     bool same_minor)
{
	const struct plan *plan = &prefix->receipt.plan;
	int library = library_find(name);
	struct version held = library >= 0 ? plan->libraries[library] : (struct version){0};

	if (held.count)
		return version_compare_shared(held, version) == 0       ? LIKENESS_SAME
		       : version_matches(version, version_cut(held, 2)) ? LIKENESS_NEAR
									: LIKENESS_OTHER;
	for (size_t i = 0; i < COUNT(toolkit_wheels); i++) {
		if (!text_is(toolkit_wheels[i][0], name))
			continue;

		const struct component *own = components_find(&plan->components, toolkit_wheels[i][1]);

		if (own && version_compare(version_of(own->version), version) == 0)
			return LIKENESS_SAME;
		/* The contents of an adopted or borrowed toolkit are not recorded. */
		if (own || prefix->receipt.adopted || plan->base)
			return same_minor ? LIKENESS_NEAR : LIKENESS_OTHER;
	}
	return LIKENESS_ABSENT;
}

/* Returns the first wheel that keeps the prefix off LD_LIBRARY_PATH, or NULL. */
static const struct python_package *find_folders(const struct prefix *prefix, const struct python *python,
						 const struct python_packages *wheels, struct strv *folders)
{
	const struct python_package *runtime = python_packages_find(wheels, "nvidia-cuda-runtime*");
	struct version cuda = version_cut(prefix->receipt.plan.cuda, 2);
	bool same_minor = runtime && version_matches(version_of(runtime->version), cuda);

	vec_each (wheel, wheels) {
		struct version major;
		auto_free char *name = short_name(wheel, &major);
		auto_free char *site = path_parent(wheel->info);
		enum likeness likeness = compare(prefix, name, version_of(wheel->version), same_minor);

		/* One version of cuDNN has a build for each CUDA major, under the same sonames. */
		if (likeness != LIKENESS_ABSENT && !version_matches(cuda, major))
			return wheel;

		/* Entering a folder must not put its files on LD_LIBRARY_PATH, since anyone may have written
		 * them. */
		if (likeness == LIKENESS_OTHER ||
		    (likeness == LIKENESS_NEAR &&
		     (python->origin == PYTHON_PROJECT || *site != '/' || strpbrk(site, ":;"))))
			return wheel;

		auto_free char *folder = major.count ? xasprintf("%s/nvidia/%s/lib", site, name)
						     : xasprintf("%s/nvidia/cu%d/lib", site, cuda.part[0]);

		if (likeness == LIKENESS_NEAR)
			strv_add_unique(folders, folder);
	}
	return NULL;
}

void wheel_conflicts_find(const struct prefix *prefix, struct wheel_conflicts *wheel_conflicts)
{
	const char *owner = prefix->receipt.environment;
	scoped(python) python = {0};
	scoped(python_packages) wheels = {0};

	python_find(&python);

	/* Its libraries are the environment's own files, so they conflict with nothing there. */
	if (owner && python.folder && python.origin != PYTHON_PROJECT && path_same(owner, python.folder))
		return;
	/* Entering a project's folder must not load libraries from its .venv. */
	if (owner) {
		wheel_conflicts->obstacle = xasprintf("its libraries are those of %s, which is not active; "
						      "CUDAENV_LIBRARY_PATH=always sets it anyway",
						      owner);
		return;
	}

	auto_free char *folder = python_wheels_folder(&python);

	if (!folder)
		return;
	python_packages_list(&python, "nvidia-*", &wheels);

	const struct python_package *rival =
		find_folders(prefix, &python, &wheels, &wheel_conflicts->folders);
	auto_free char *shown = rival ? xasprintf("%s %s", rival->name, rival->version) : NULL;
	auto_free char *escaped = shown ? text_escape(shown, strlen(shown)) : NULL;

	if (!rival && wheels.len)
		return;
	strv_clear(&wheel_conflicts->folders);
	wheel_conflicts->obstacle =
		xasprintf("it would shadow the wheels in %s%s%s; CUDAENV_LIBRARY_PATH=always sets it anyway",
			  folder, escaped ? ", such as " : "", escaped ?: "");
}

void wheel_conflicts_clear(struct wheel_conflicts *wheel_conflicts)
{
	strv_clear(&wheel_conflicts->folders);
	free(take(wheel_conflicts->obstacle));
}
