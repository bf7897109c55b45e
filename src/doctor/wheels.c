/* doctor's findings about wheels that overwrite one another, are of two CUDA majors, or are hidden. */
#include "base/file.h"
#include "base/path.h"
#include "choose/framework_build.h"
#include "doctor/doctor.h"
#include "project/framework.h"
#include "select/program.h"
#include "select/wheel_conflicts.h"

/* Their builds for different CUDA majors install files of the same names. */
#define SHARED_FILES "nvidia-cudnn-cu* nvidia-nccl-cu* nvidia-cusparselt-cu* nvidia-nvshmem-cu*"

/* The CUDA major that a package's name or version states, or 0. */
static int major_of(const struct python_package *package)
{
	if (text_matches(package->name, "nvidia-*-cu1[0-9]"))
		return version_of(strrchr(package->name, 'u') + 1).part[0];
	if (text_matches(package->name, "nvidia-cuda-runtime nvidia-cuda-nvrtc nvidia-cublas"))
		return version_of(package->version).part[0];
	return version_after(package->version, "+cu").part[0] / 10;
}

static bool is_used(const struct installed *environment, int major)
{
	vec_each (framework, environment)
		if (framework->build.cuda_from.part[0] == major)
			return true;
	return false;
}

/* Whether its libraries still have the sizes in its RECORD, whose lines are "PATH,HASH,SIZE". */
static bool is_intact(const struct python_package *package)
{
	auto_free char *record = file_text(package->info, "RECORD");
	auto_free char *site = path_parent(package->info);
	scoped(strv) lines = {0};

	text_lines(&lines, record ?: "");
	vec_each (line, &lines) {
		auto_free char *path = xasprintf("%s/%.*s", site, (int)strcspn(*line, ","), *line);
		int64_t size;

		if (text_matches(*line, "*.so*,*,*") && text_to_count(strrchr(*line, ',') + 1, &size) &&
		    file_size(path) != size)
			return false;
	}
	return record;
}

/* Returns whether there is such a wheel. After an upgrade the leftover is the one that was overwritten. */
static bool check_overwritten(struct examination *examination)
{
	const struct installed *environment = &examination->environment;
	auto_free char *pip = framework_build_installer(environment);
	bool any = false;

	vec_each (own, &environment->packages) {
		if (!text_matches(own->name, SHARED_FILES) || !is_used(environment, major_of(own)) ||
		    !text_is_word(own->name, "-") || !text_is_word(own->version, "."))
			continue;
		vec_each (other, &environment->packages) {
			if (other == own || strncmp(own->name, other->name, strlen(own->name) - 2) != 0 ||
			    is_intact(own))
				continue;
			any = true;

			char *message = xasprintf(
				"%s has overwritten the libraries of %s: wheels for CUDA %d and %d are mixed",
				other->name, own->name, major_of(other), major_of(own));

			if (is_used(environment, major_of(other)))
				findings_advise(
					&examination->findings, "wheels-mixed", SEVERITY_ERROR, message,
					xstrdup("use a separate environment for each CUDA major version"));
			else
				findings_add(&examination->findings, "wheels-mixed", SEVERITY_ERROR, message,
					     xasprintf("%s install --force-reinstall --no-deps %s==%s", pip,
						       own->name, own->version));
		}
	}
	return any;
}

/* pip uninstall would also delete the files shared with the wheel that stays, so that is never the remedy. */
static void check_majors(struct examination *examination)
{
	const struct python_package *first = NULL;

	vec_each (package, &examination->environment.packages) {
		if (!major_of(package) || !text_after(package->name, "nvidia-"))
			continue;
		first = first ?: package;
		if (major_of(package) == major_of(first))
			continue;
		findings_advise(
			&examination->findings, "wheels-mixed", SEVERITY_WARNING,
			xasprintf("the environment mixes wheels for CUDA %d and %d, such as %s and %s",
				  major_of(first), major_of(package), first->name, package->name),
			xstrdup("recreate the environment, with packages for one CUDA major version"));
		return;
	}
}

/*
 * torchvision and the like refuse a torch for another CUDA major. Their version strings say which CUDA they
 * are for.
 */
static void check_companions(struct examination *examination)
{
	const struct installed_framework *torch = installed_find(&examination->environment, "torch");
	struct version cuda = torch ? torch->build.cuda_from : (struct version){0};

	vec_each (package, &examination->environment.packages)
		if (cuda.count && text_matches(package->name, TORCH_COMPANIONS) && major_of(package) &&
		    major_of(package) != cuda.part[0])
			findings_add(&examination->findings, "wheels-mixed", SEVERITY_ERROR,
				     xasprintf("%s %s is built for CUDA %d, and torch for CUDA %s",
					       package->name, package->version, major_of(package),
					       version_text(cuda).text),
				     xasprintf("uv pip install --reinstall-package %s --no-deps "
					       "--torch-backend cu%d%d %s==%s",
					       package->name, cuda.part[0], cuda.part[1], package->name,
					       version_text(version_of(package->version)).text));
}

/* Packages that are builds of one framework, and so install the same files. */
static void check_twins(struct examination *examination, const char *patterns, const char *name)
{
	const struct installed_framework *framework = installed_find(&examination->environment, name);
	auto_free char *pip = framework_build_installer(&examination->environment);
	scoped(strv) twins = {0};

	vec_each (package, &examination->environment.packages)
		if (text_matches(package->name, patterns) && text_is_word(package->name, "-"))
			strv_add(&twins, package->name);
	if (!framework || twins.len < 2)
		return;

	auto_free char *list = strv_join(&twins, " ");

	findings_advise(
		&examination->findings, "wheels-overlap", SEVERITY_WARNING,
		xasprintf("several builds of %s are installed over one another, and the last one wins: %s",
			  name, list),
		xasprintf("%s uninstall %s, then install one of them again", pip, list));
}

/* A toolkit of another major hides only the libraries whose sonames stayed the same. */
static bool hides_wheels(const char *folder, const char *wheels)
{
	scoped(strv) rivals = {0};
	scoped(strv) own = {0};

	path_glob(&rivals, folder, "lib{cudart,cublas,cudnn,nvJitLink}.so.*");
	path_glob(&own, wheels, "*/lib/lib*.so.*");
	vec_each (library, &own)
		if (path_holds(folder, path_name(*library)))
			return rivals.len;
	return rivals.len && !own.len;
}

/* Whether this entry of LD_LIBRARY_PATH is the selected prefix's, in a position where it hides no wheel. */
static bool is_placed_beside(const struct prefix *prefix, const struct strv *folders, char **entry)
{
	const struct strv before = {folders->items, (size_t)(entry - folders->items)};
	scoped(wheel_conflicts) wheel_conflicts = {0};

	if (!prefix->name || !path_below(*entry, program_exposed_folder(prefix)))
		return false;
	wheel_conflicts_find(prefix, &wheel_conflicts);
	vec_each (folder, &wheel_conflicts.folders)
		if (!strv_has(&before, *folder))
			return false;
	return !wheel_conflicts.obstacle;
}

static void check_shadowed(struct examination *examination)
{
	auto_free char *wheels = python_nvidia_wheels();
	scoped(strv) folders = {0};

	strv_split(&folders, wheels ? setting("LD_LIBRARY_PATH") : NULL, ":");
	vec_each (folder, &folders) {
		if (path_below(*folder, wheels) || strv_has(&examination->needed_folders, *folder) ||
		    !hides_wheels(*folder, wheels) ||
		    is_placed_beside(&examination->selection.prefix, &folders, folder))
			continue;

		auto_free char *command = doctor_path_without(*folder);

		findings_add(
			&examination->findings, "wheels-shadowed", SEVERITY_WARNING,
			xasprintf("%s is on LD_LIBRARY_PATH, and hides the libraries of the wheels in %s",
				  *folder, wheels),
			xasprintf("%s%s",
				  examination->selection.prefix.name ? "export CUDAENV_LIBRARY_PATH=never; "
								     : "",
				  command));
	}
}

void doctor_check_wheels(struct examination *examination)
{
	if (!check_overwritten(examination))
		check_majors(examination);
	check_companions(examination);
	check_twins(examination, "onnxruntime onnxruntime-gpu", "onnxruntime");
	check_twins(examination, "cupy cupy-cuda*", "cupy");
	check_twins(examination, "tensorflow tensorflow-cpu", "tensorflow");
	check_shadowed(examination);
	doctor_check_triton(examination);
	doctor_check_environment_programs(examination);
}
