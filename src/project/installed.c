#include "project/installed.h"
#include "base/file.h"
#include "base/path.h"
#include "host/elf.h"
#include "project/framework.h"
#include "project/requirements.h"

/* Of the packages of one framework, the first that is installed determines its build. */
static const char *const framework_packages[] = {
	"tensorflow-gpu",
	"tensorflow-rocm",
	"tensorflow",
	"tensorflow-cpu",
	"jax-cuda*-plugin",
	"jax-rocm*-plugin",
	"jaxlib",
	"onnxruntime-gpu",
	"onnxruntime-rocm",
	"onnxruntime",
	"cupy-cuda[0-9]*",
	"cupy-rocm*",
	"cupy",
	"vllm",
	"ctranslate2",
};

/* What a package's METADATA asks of NVIDIA's wheels, with whichever extra. */
static void read_metadata(const struct python_package *package, struct framework_build *build)
{
	auto_free char *text = file_text(package->info, "METADATA");
	scoped(requirements) requirements = {0};
	scoped(needs) needs = {0};

	for (const char *at = text; at && (at = strstr(at, "\nRequires-Dist:")); at++) {
		auto_free char *line = xstrndup(strchr(at, ':') + 1, strcspn(strchr(at, ':') + 1, "\r\n"));
		const struct requirement *wheel = text_matches(line, "*nvidia[-_]* *cuda[-_]toolkit*")
							  ? requirements_add_pip(&requirements, line, NULL)
							  : NULL;

		if (wheel && text_matches(wheel->name, "nvidia-cudnn-cu*")) {
			build->cudnn_from = version_cut(wheel->versions.from, 2);
			build->cudnn_to = version_cut(wheel->versions.from, 1);
		}
	}
	requirements_settle_packages(&requirements, &needs);
	if (needs.len) {
		build->cuda_from = needs.items->items->build.cuda_from;
		build->cuda_to = needs.items->items->build.cuda_to;
	}
}

/* The number after `soname` in the first library that matches. */
static struct version number_in(const char *site, const char *pattern, const char *soname)
{
	scoped(strv) libraries = {0};

	path_glob(&libraries, site, pattern);

	auto_free char *number = libraries.len ? elf_find_number(libraries.items[0], soname) : NULL;

	return version_cut(version_of(number), 1);
}

/* conda records each package as NAME-VERSION-BUILD.json. */
static void list_conda(const struct python *python, struct requirements *requirements)
{
	scoped(strv) records = {0};

	if (python->folder)
		path_glob(&records, python->folder,
			  "conda-meta/{cud,libcudnn,nvcc,tensorflow,jaxlib,onnxruntime,cupy}*.json");
	vec_each (record, &records) {
		auto_free char *name = xstrdup(text_after(path_name(*record), "lib") ?: path_name(*record));

		for (int i = 0; i < 2 && strrchr(name, '-'); i++)
			*strrchr(name, '-') = '=';
		requirements_add_conda(requirements, name, *record);
	}
}

static const struct requirement *find_conda(const struct requirements *conda, const char *patterns)
{
	vec_each (package, conda)
		if (text_matches(package->name, patterns))
			return package;
	return NULL;
}

/* Reads the build from a package's name, version or files. */
static struct flavour read_flavour(const struct python_package *package, const struct requirements *conda)
{
	auto_free char *site = path_parent(package->info);
	auto_free char *label = xasprintf("%s %s", package->name, package->version);
	auto_free char *tensorflow = text_after(package->name, "tensorflow")
					     ? file_text(site, "tensorflow/python/platform/build_info.py")
					     : NULL;
	const char *stated = tensorflow ? strstr(tensorflow, "'cuda_version', '") : NULL;
	const struct requirement *record = find_conda(conda, package->name),
				 *toolkit = find_conda(conda, "cuda-version cudatoolkit");
	struct flavour flavour = flavour_of(label);

	if (stated)
		flavour.cuda = version_cut(version_of(stated + strlen("'cuda_version', '")), 2);
	else if (text_after(package->name, "onnxruntime") && !flavour.is_named)
		flavour.cuda =
			number_in(site, "onnxruntime/capi/libonnxruntime_providers_cuda.so", "libcudart.so.");
	else if (text_is(package->name, "ctranslate2"))
		flavour.cuda = number_in(site, "ctranslate2.libs/libctranslate2*", "libcublas.so.");
	if (flavour.is_named || flavour.cuda.count)
		return flavour;
	if (record && record->flavour.is_named)
		return record->flavour;
	if (record && toolkit && text_is(package->name, "cupy"))
		flavour.cuda = version_cut(toolkit->versions.from, 1);
	if (text_matches(package->name, "jaxlib onnxruntime") ||
	    (tensorflow && strstr(tensorflow, "'is_cuda_build', False")))
		flavour.accelerator = ACCELERATOR_CPU;
	return flavour;
}

/* Whether a wheel or a conda package of one of those names has a version of that major. */
static bool holds(const struct installed *installed, const struct requirements *conda, const char *patterns,
		  struct version major)
{
	vec_each (package, &installed->packages)
		if (text_matches(package->name, patterns) &&
		    version_matches(version_of(package->version), version_cut(major, 1)))
			return true;
	vec_each (package, conda)
		if (text_matches(package->name, patterns) &&
		    version_matches(package->versions.from, version_cut(major, 1)))
			return true;
	return false;
}

static struct framework_build read_build(const struct installed *installed, const struct requirements *conda,
					 const struct python_package *package)
{
	struct flavour flavour = read_flavour(package, conda);
	struct version release = version_cut(version_of(package->version), 3);
	struct framework_query query = {
		framework_of_package(package->name), {release, release}, flavour.cuda};
	struct framework_build build = {flavour.accelerator};
	const struct installed_framework *torch = installed_find(installed, "torch");
	scoped(table) table = {0};
	scoped(need) known = {0};

	if (flavour.accelerator != ACCELERATOR_CUDA)
		return build;
	if (torch && text_is(query.name, "vllm") && !flavour.is_named)
		return torch->build;
	table_load(&table, "frameworks.tsv");
	if (framework_add_options(&table, &query, &known))
		build = known.items->build;
	else
		read_metadata(package, &build);
	if (flavour.cuda.count && (!build.cuda_from.count || build.cuda_from.part[0] != flavour.cuda.part[0]))
		build.cuda_from = build.cuda_to = flavour.cuda;
	build.needs_cudnn = build.cudnn_from.count &&
			    !holds(installed, conda, "nvidia-cudnn-cu* cudnn", build.cudnn_from);
	build.brings_libraries =
		holds(installed, conda, "nvidia-cuda-runtime* cuda-cudart cudatoolkit", build.cuda_from) &&
		!build.needs_cudnn;
	return build;
}

void installed_read(struct installed *installed)
{
	scoped(requirements) conda = {0};

	python_find(&installed->python);
	python_packages_list(&installed->python, "*", &installed->packages);
	list_conda(&installed->python, &conda);
	vec_each (site, &installed->python.sites)
		installed_read_torch(installed, *site);
	for (size_t i = 0; i < COUNT(framework_packages); i++) {
		const struct python_package *package =
			python_packages_find(&installed->packages, framework_packages[i]);
		const char *name = package ? framework_of_package(package->name) : NULL;

		if (!name || installed_find(installed, name))
			continue;

		struct framework_build build = read_build(installed, &conda, package);

		*vec_push(installed) = (struct installed_framework){xstrdup(name), xstrdup(package->version),
								    xstrdup(package->info), build};
	}
}

static void add_framework(const struct installed_framework *framework, struct needs *needs)
{
	auto_free char *version = text_escape(framework->version, strlen(framework->version));
	auto_free char *title =
		xasprintf("this environment's %s%s%s", framework->name, *version ? " " : "", version);
	struct need need = need_of(NEED_FRAMEWORK, framework->name, title, framework->file);
	const struct framework_build *build = &framework->build;

	need.accelerator = build->accelerator;
	need.brings_cudnn = build->brings_libraries && !build->needs_cudnn &&
			    (build->cudnn_from.count || text_is(need.name, "torch"));
	/* These builds are often installed where no GPU is needed. */
	need.by_default = build->accelerator == ACCELERATOR_CPU
				  ? text_matches(need.name, "jax onnxruntime")
				  : text_matches(need.name, "tensorflow ctranslate2");
	if (build->accelerator == ACCELERATOR_CUDA && build->cuda_from.count)
		vec_push(&need)->build = *build;
	else if (build->accelerator == ACCELERATOR_CUDA)
		need.unclear = xstrdup("neither its files nor cudaenv's tables say which CUDA it is for");
	if (need.len || need.unclear || !need.by_default)
		needs_add(needs, &need);
	need_clear(&need);
}

void installed_needs(const struct installed *installed, struct needs *needs)
{
	scoped(requirements) requirements = {0};

	vec_each (framework, installed)
		add_framework(framework, needs);
	/* torch names its own minor; for the others, the wheels beside them say which they run with. */
	if (installed_find(installed, "torch"))
		return;
	if (!needs->len)
		list_conda(&installed->python, &requirements);
	vec_each (package, &installed->packages)
		if (!needs->len || text_after(package->name, "nvidia-cuda-runtime"))
			requirement_set_versions(
				requirements_add(&requirements, package->name, package->info),
				package->version);
	requirements_settle_packages(&requirements, needs);
}

const struct installed_framework *installed_find(const struct installed *installed, const char *name)
{
	vec_each (framework, installed)
		if (text_is(framework->name, name))
			return framework;
	return NULL;
}

void installed_clear(struct installed *installed)
{
	vec_each (framework, installed) {
		free(framework->name);
		free(framework->version);
		free(framework->file);
	}
	python_packages_clear(&installed->packages);
	python_clear(&installed->python);
	free(take(*installed).items);
}
