/* Loads a library in a child process that has the prefix's environment, and checks what the child reports. */
#include "base/file.h"
#include "base/path.h"
#include "host/toolkit.h"
#include "verify/check_run.h"
#include "verify/library_probe.h"

/* The lines of an answer are "KEY VALUE", as library_probe.h lists them. */
static const char *value_of(const struct strv *answer, const char *key)
{
	vec_each (line, answer) {
		const char *rest = text_after(*line, key);

		if (rest && *rest == ' ')
			return rest + 1;
	}
	return NULL;
}

/* The version in the prefix's header; empty if there is no header. */
static struct version expected_version(const struct prefix *prefix, const char *name)
{
	int library = library_find(name);

	if (library >= 0)
		return library_table[library].is_bundle ? toolkit_header_version(prefix->path, library)
							: prefix->receipt.plan.libraries[library];

	auto_free char *header = file_text(prefix->path, "include/cublas_api.h");
	struct version version = {3,
				  {(int)text_macro(header ?: "", "CUBLAS_VER_MAJOR"),
				   (int)text_macro(header ?: "", "CUBLAS_VER_MINOR"),
				   (int)text_macro(header ?: "", "CUBLAS_VER_PATCH")}};

	return version.part[0] < 0 ? (struct version){0} : version;
}

static char *find_stranger(const struct strv *answer, const char *folder)
{
	vec_each (line, answer) {
		const char *path = text_after(*line, "loaded ");
		auto_free char *own = path ? path_join(folder, path_name(path)) : NULL;

		if (path && !path_same(path, own))
			return xasprintf("the loader found %s, which is not in this prefix", path);
	}
	return NULL;
}

static char *find_fault(const struct check_run *check_run, const char *name, const struct strv *answer,
			const char *folder)
{
	struct version loaded = version_of(value_of(answer, "version")),
		       expected = expected_version(check_run->prefix, name);
	struct version built = version_of(value_of(answer, "cuda")),
		       cuda = check_run->prefix->receipt.plan.cuda;
	char *stranger = find_stranger(answer, folder);

	if (stranger)
		return stranger;
	if (value_of(answer, "unloadable"))
		return xasprintf("it does not load: %s", value_of(answer, "unloadable"));
	if (!loaded.count)
		return xstrdup("it crashed, or does not report its version");
	if (version_compare_shared(loaded, expected) != 0)
		return xasprintf("the library is version %s, and its header says %s",
				 version_text(loaded).text, version_text(expected).text);
	if (built.count && built.part[0] != cuda.part[0])
		return xasprintf("it is built for CUDA %s, and the toolkit is CUDA %s",
				 version_text(built).text, version_text(cuda).text);
	return NULL;
}

static void judge(struct check_run *check_run, const char *name, const struct strv *answer,
		  const char *folder)
{
	const struct plan *plan = &check_run->prefix->receipt.plan;
	auto_free char *fault = find_fault(check_run, name, answer, folder);
	auto_free char *loaded =
		xasprintf("this prefix's %s loads; not run: ", value_of(answer, "version") ?: "");
	const char *unloadable = value_of(answer, "unloadable");
	int library = library_find(name);

	/* Some libraries link to the driver, which a build machine lacks. */
	if (unloadable &&
	    text_matches(unloadable, "libcuda.so* libnvidia-ml.so* */libcuda.so* */libnvidia-ml.so*") &&
	    check_run_record_no_gpu(check_run, name, "it needs the driver to load: "))
		return;
	if (fault) {
		check_run_record(check_run, name, "failed", "%s", fault);
	} else if (!library_probe_computes(name)) {
		check_run_record(check_run, name, "passed", "this prefix's %s loads",
				 value_of(answer, "version"));
	} else if (check_run_record_no_gpu(check_run, name, loaded)) {
		return;
	} else if (value_of(answer, "computed")) {
		check_run_record(check_run, name, "passed", "this prefix's %s computed %s",
				 value_of(answer, "version"), value_of(answer, "computed"));
	} else {
		auto_free char *misfit =
			compat_gpu_problem(&check_run->compat, &check_run->driver->gpus[0], plan->cuda)
				?: library >= 0
				   ? compat_library_problem(&check_run->compat, check_run->driver, library,
							    plan->libraries[library], plan->cuda)
				   : NULL;

		check_run_record(check_run, name, "failed", "%s%s%s", misfit ?: "", misfit ? ": " : "",
				 value_of(answer, "failed") ?: "it crashed while computing");
	}
}

int check_library(struct check_run *check_run, const char *name, struct error *err)
{
	int library = library_find(name);
	scoped(process)
		probe = {.env = &check_run->env, .timeout_ms = CHECK_TIMEOUT_MS, .errors_apart = true};
	scoped(strv) answer = {0};
	scoped(strv) sonames = {0};
	scoped(strv) argv = {0};
	auto_free char *folder = check_run_find_library(check_run->prefix, library, &sonames);

	if (!sonames.len) {
		bool expected = library >= 0 ? check_run->prefix->receipt.plan.libraries[library].count
					     : components_find(&check_run->prefix->receipt.plan.components,
							       "libcublas") != NULL;

		check_run_record(check_run, name, expected ? "failed" : "skipped",
				 expected ? "its library is missing" : "not in this prefix");
		return 0;
	}
	strv_add_owned(&argv, path_of_self());
	strv_add_all(&argv, ARGV("__probe", name, driver_is_usable(check_run->driver) ? "compute" : "load"));
	strv_add_all(&argv, (const char *const *)sonames.items);
	if (process_run(&probe, (const char *const *)argv.items, err) < 0)
		return -1;
	text_lines(&answer, strbuf_text(&probe.output));
	judge(check_run, name, &answer, folder);
	return 0;
}
