/*
 * doctor's findings about whether a framework finds the CUDA libraries and the cuDNN that it was built for.
 */
#include "base/path.h"
#include "choose/framework_build.h"
#include "doctor/doctor.h"
#include "host/loader.h"

struct provision {
	bool found;
	struct version version;             /* empty if it is not known */
	const struct python_package *wheel; /* the wheel that has the library, or NULL */
	char *folder;                       /* where it is, if not in a wheel */
};

static void provision_clear(struct provision *provision)
{
	free(provision->folder);
}

/* A wheel of the framework's CUDA, else a file in the environment or on the loader's path. */
static void find(struct examination *examination, const struct installed_framework *framework,
		 const char *wheels, const char *stems, struct version number, struct provision *provision)
{
	const struct python *python = &examination->environment.python;
	auto_free char *files =
		xasprintf("%s.so.%s{,.*}", stems, number.count ? version_text(number).text : "*");
	scoped(strv) folders = {0};

	vec_each (package, &examination->environment.packages)
		if (text_matches(package->name, wheels) &&
		    version_matches(version_of(package->version), number)) {
			*provision = (struct provision){true, version_cut(version_of(package->version), 3),
							package, NULL};
			return;
		}
	strv_add_owned(&folders, path_join(python->folder, "lib"));
	doctor_loader_folders(&folders);
	/* CuPy also searches by CUDA_PATH and by the location of nvcc. */
	if (text_is(framework->name, "cupy") && (setting("CUDA_PATH") || examination->toolkit))
		strv_add_owned(&folders, prefix_library_folder(setting("CUDA_PATH") ?: examination->toolkit));
	vec_each (folder, &folders) {
		scoped(strv) found = {0};

		path_glob(&found, *folder, files);
		if (!found.len)
			continue;

		auto_free char *real = realpath(found.items[0], NULL);

		*provision = (struct provision){true, version_after(path_name(real ?: ""), ".so."), NULL,
						xstrdup(*folder)};
		if (!framework->build.brings_libraries)
			strv_add_unique(&examination->needed_folders, *folder);
		return;
	}
}

static struct toolkit_range range_of(const struct framework_build *build, struct version cudnn)
{
	struct version major = version_cut(build->cuda_from, 1);

	/* From CUDA 11 on, a later minor version also works. */
	return (struct toolkit_range){{build->cuda_from, major.part[0] >= 11 ? major : build->cuda_to},
				      cudnn};
}

/* The command that puts a toolkit of `range` on the loader's path, with the setting that wheels make
 * necessary. */
static char *provide(const struct examination *examination, struct toolkit_range range)
{
	auto_free char *wheels = python_nvidia_wheels();
	bool is_selected = examination->selection.prefix.name && range_holds(range.cuda, examination->cuda) &&
			   (!range.cudnn.count || version_matches(examination->cudnn, range.cudnn));
	auto_free char *command =
		is_selected ? xstrdup("eval \"$(cudaenv env)\"") : doctor_toolkit_remedy(examination, range);

	return xasprintf("%s%s",
			 wheels || setting("CUDAENV_LIBRARY_PATH") ? "export CUDAENV_LIBRARY_PATH=always; "
								   : "",
			 command);
}

/*
 * These have one wheel for the CPU and the GPU, and are often installed alongside another framework that does
 * the GPU work.
 */
static bool is_bystander(const struct installed *environment, const struct installed_framework *framework)
{
	vec_each (other, environment)
		if (other->build.accelerator == ACCELERATOR_CUDA && other->build.brings_libraries)
			return text_matches(framework->name, "tensorflow ctranslate2");
	return false;
}

/* Takes ownership of `remedy`. On a machine with no GPU, the missing libraries do no harm yet. */
static void add_missing(struct examination *examination, const struct installed_framework *framework,
			const char *what, char *remedy)
{
	auto_free char *title = doctor_framework_title(framework);

	findings_add(&examination->findings, "framework-library-missing",
		     examination->machine.driver.gpu_count &&
				     !is_bystander(&examination->environment, framework)
			     ? SEVERITY_ERROR
			     : SEVERITY_WARNING,
		     xasprintf("%s, cannot use a GPU: it finds %s, in a wheel or on the loader's path", title,
			       what),
		     remedy);
}

/* Returns whether they are there. */
static bool check_toolkit(struct examination *examination, const struct installed_framework *framework)
{
	const struct framework_build *build = &framework->build;
	const struct prefix *prefix = &examination->selection.prefix;
	struct version number = version_cut(build->cuda_from, build->cuda_from.part[0] < 11 ? 2 : 1);
	scoped(provision) runtime = {0};
	scoped(provision) cublas = {0};

	find(examination, framework, "nvidia-cuda-runtime* nvidia-cuda-nvrtc*", "lib{cudart,nvrtc}", number,
	     &runtime);
	if (!runtime.found) {
		auto_free char *what = xasprintf("no libraries of CUDA %s", version_text(number).text);
		struct version cudnn =
			build->needs_cudnn ? version_cut(build->cudnn_from, 1) : (struct version){0};

		add_missing(examination, framework, what, provide(examination, range_of(build, cudnn)));
		return false;
	}
	/* The compiler profile has only the runtime library. */
	if (!runtime.folder || !prefix->name || prefix->receipt.adopted ||
	    !path_below(runtime.folder, prefix->path))
		return true;
	find(examination, framework, "nvidia-cublas*", "libcublas", version_cut(number, 1), &cublas);
	if (!cublas.found)
		add_missing(examination, framework, "no cuBLAS",
			    xasprintf("cudaenv install %s --profile default", prefix->name));
	return cublas.found;
}

/* Returns the command that makes the framework find the cuDNN `wanted`. */
static char *replace_cudnn(const struct examination *examination, const struct installed_framework *framework,
			   const struct provision *cudnn, struct version wanted)
{
	auto_free char *pip = framework_build_installer(&examination->environment);
	const char *environment = examination->environment.python.folder;

	if (!wanted.count)
		return NULL;
	if (cudnn->wheel)
		return xasprintf("%s install '%s==%s.*'", pip, cudnn->wheel->name, version_text(wanted).text);
	if (path_below(cudnn->folder, environment) && path_holds(environment, "conda-meta"))
		return xasprintf("conda install -c conda-forge cudnn=%s", version_text(wanted).text);
	return provide(examination, range_of(&framework->build, wanted));
}

static void check_cudnn_runs(struct examination *examination, const struct installed_framework *framework,
			     const struct provision *cudnn)
{
	const struct driver *driver = &examination->machine.driver;
	struct version cuda = framework->build.cuda_from;
	auto_free char *problem =
		compat_cudnn_problem(&examination->machine.compat, driver, cudnn->version, cuda);
	/* Without a CUDA version, only the GPUs are checked. The minimum driver versions are less certain. */
	auto_free char *of_gpu = compat_cudnn_problem(&examination->machine.compat, driver, cudnn->version,
						      (struct version){0});
	auto_free char *title = doctor_framework_title(framework);
	bool is_judged = examination->toolkit && !examination->tools_only && cudnn->folder &&
			 path_below(cudnn->folder, examination->toolkit);

	if (problem && !is_judged)
		findings_add(
			&examination->findings, "framework-cudnn", of_gpu ? SEVERITY_ERROR : SEVERITY_WARNING,
			xasprintf("%s, finds a cuDNN that does not suit this machine: %s", title, problem),
			replace_cudnn(
				examination, framework, cudnn,
				doctor_fitting_cudnn(examination, cuda, version_cut(cudnn->version, 1))));
}

static void check_cudnn(struct examination *examination, const struct installed_framework *framework)
{
	const struct framework_build *build = &framework->build;
	struct version least = version_cut(build->cudnn_from, 2), major = version_cut(least, 1);
	/* What torch needs has been read from its own file. */
	bool is_required = !text_is(framework->name, "torch");
	auto_free char *wheel = xasprintf("nvidia-cudnn-cu%d", build->cuda_from.part[0]);
	auto_free char *what = xasprintf("no cuDNN %s", version_text(major).text);
	auto_free char *title = doctor_framework_title(framework);
	scoped(provision) cudnn = {0};

	find(examination, framework, wheel, "libcudnn", major, &cudnn);
	if (is_required && !cudnn.found && build->needs_cudnn)
		add_missing(examination, framework, what, provide(examination, range_of(build, major)));
	else if (is_required && cudnn.found && version_compare_shared(cudnn.version, least) < 0)
		findings_add(&examination->findings, "framework-cudnn", SEVERITY_ERROR,
			     xasprintf("%s, needs cuDNN %s or later, and finds %s in %s", title,
				       version_text(least).text, version_text(cudnn.version).text,
				       cudnn.wheel ? cudnn.wheel->name : cudnn.folder),
			     replace_cudnn(examination, framework, &cudnn, least));
	else if (cudnn.version.count > 1 && (is_required || cudnn.wheel))
		check_cudnn_runs(examination, framework, &cudnn);
}

/* At import, torch also looks for what it lacks in the wheels of every site, and conda's Python in lib/. */
static bool is_in_environment(const struct python *python, const char *soname)
{
	auto_free char *in_wheel = xasprintf("{nvidia/*,cusparselt}/lib/%s", soname);
	auto_free char *in_lib = path_join("lib", soname);
	scoped(strv) found = {0};

	vec_each (site, &python->sites)
		path_glob(&found, *site, in_wheel);
	return found.len || path_holds(python->folder, in_lib);
}

/* torch may have its libraries in wheels, beside itself or built in, so this traces its own library. */
static bool check_torch(struct examination *examination, const struct installed_framework *torch)
{
	auto_free char *folder = path_parent(torch->file);
	auto_free char *file = path_join(folder, "lib/libtorch_cuda.so");
	auto_free char *pip = framework_build_installer(&examination->environment);
	scoped(load_order) order = {0};
	scoped(strbuf) missing = {0};
	struct error ignored;

	if (loader_trace(file, &order, &ignored) < 0)
		return true;
	vec_each (library, &order)
		if (!library->path && soname_is_cuda(library->name) && !soname_is_driver(library->name) &&
		    !is_in_environment(&examination->environment.python, library->name)) {
			strbuf_separate(&missing, " or ");
			strbuf_printf(&missing, "%s%s", missing.len ? "" : "no ", library->name);
		}
	if (!missing.len)
		return true;

	bool has_wheels = strstr(order.items->elf.rpath ?: order.items->elf.runpath ?: "", "/nvidia/");

	add_missing(examination, torch, missing.data,
		    has_wheels ? xasprintf("%s install torch==%s", pip,
					   version_text(version_of(torch->version)).text)
			       : provide(examination,
					 range_of(&torch->build, version_cut(torch->build.cudnn_from, 1))));
	return false;
}

void doctor_check_runtime(struct examination *examination, const struct installed_framework *framework)
{
	const struct framework_build *build = &framework->build;

	/* vllm runs on torch's libraries. */
	if (!build->cuda_from.count || text_is(framework->name, "vllm"))
		return;
	if (text_is(framework->name, "torch")
		    ? !check_torch(examination, framework)
		    : !build->brings_libraries && !check_toolkit(examination, framework))
		return;
	if (build->cudnn_from.count)
		check_cudnn(examination, framework);
}
