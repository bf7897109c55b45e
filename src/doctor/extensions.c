/* doctor's findings about compiled Python extensions that cannot run with this GPU, driver or PyTorch. */
#include "base/file.h"
#include "base/path.h"
#include "choose/framework_build.h"
#include "doctor/binary_check.h"
#include "doctor/doctor.h"
#include "host/soname.h"
#include "project/framework.h"

#include <ctype.h>

/* The frameworks and NVIDIA's libraries have checks of their own, which read no binary. */
#define NOT_EXTENSIONS "torch triton pytorch-triton* nvidia-* tensorflow* tf-nightly* jax* cupy* onnxruntime*"
#define RECORD_LIMIT (32 * MIB)

/* RECORD's lines are "PATH,HASH,SIZE". */
static void read_libraries(const struct python_package *package, struct binaries *binaries)
{
	auto_free char *record_path = path_join(package->info, "RECORD");
	auto_free char *site = path_parent(package->info);
	scoped(strbuf) record = {0};
	struct error ignored;

	if (file_read(record_path, RECORD_LIMIT, &record, &ignored) < 0 || !record.data)
		return;
	for (char *rest = NULL, *line = strtok_r(record.data, "\n", &rest); line;
	     line = strtok_r(NULL, "\n", &rest)) {
		line[strcspn(line, ",")] = '\0';
		if (text_ends(line, ".so") || strstr(line, ".so.")) {
			auto_free char *path = path_join(site, line);

			binaries_add_library(binaries, path);
		}
	}
}

/* libbitsandbytes_cuda118.so and libbitsandbytes_cuda130.so both give libbitsandbytes_cpu.so. */
static char *variant_name(const struct binary *binary)
{
	struct strbuf name = {0};

	for (const char *at = binary->name; *at; at++)
		if (!isdigit((unsigned char)*at))
			strbuf_add(&name, at, 1);
	strbuf_replace(&name, "cuda", "cpu");
	return strbuf_detach(&name);
}

static bool has_problem(const struct findings *findings, const char *ids)
{
	vec_each (finding, findings)
		if (finding->severity != SEVERITY_OK && text_matches(finding->id, ids))
			return true;
	return false;
}

/*
 * Whether the package can load `other` in place of a binary that has this problem. Packages choose at run
 * time among modules for different GPUs, and among builds of one module for several CUDAs or torches.
 */
static bool can_replace(const struct binary *other, const struct findings *other_findings,
			const struct binary *binary, const char *id)
{
	if (text_matches(id, "binary-no-gpu-code binary-ptx-too-new"))
		return other->code.len && !soname_is_cuda(other->name) &&
		       !has_problem(other_findings, "binary-*");

	auto_free char *name = variant_name(binary);
	auto_free char *other_name = variant_name(other);

	if (!text_is(name, other_name) || has_problem(other_findings, id))
		return false;
	return binary_uses_cuda(other) == binary_uses_cuda(binary) ||
	       text_is(id, "extension-needs-cuda-torch");
}

/* Whether the checks of torch itself, or of the packages' version numbers, report the same problem. */
static bool is_reported_elsewhere(const struct examination *examination, const struct python_package *package,
				  const struct binary *binary, const char *id)
{
	const struct installed_framework *torch = installed_find(&examination->environment, "torch");
	int torch_major = torch ? torch->build.cuda_from.part[0] : 0;

	if (text_is(id, "binary-driver-too-old"))
		return torch_major == binary_cuda(binary).part[0];
	return text_is(id, "extension-other-cuda") && text_matches(package->name, TORCH_COMPANIONS) &&
	       strstr(package->version, "+cu");
}

static struct remedy remedy_for(const struct examination *examination, const struct python_package *package,
				const struct finding *finding)
{
	auto_free char *pip = framework_build_installer(&examination->environment);
	auto_free char *release = xstrndup(package->version, strcspn(package->version, "+"));

	if (text_matches(finding->id, "extension-needs-cuda-torch binary-other-platform") ||
	    !text_is_word(package->name, "-") || !text_is_word(release, "."))
		return (struct remedy){.advice = xstrdup(finding->remedy.advice)};
	/* These have no source package on PyPI. */
	if (text_matches(package->name, TORCH_COMPANIONS))
		return (struct remedy){
			.advice = xasprintf("install torch and %s in one command, from one index",
					    package->name)};

	char *command = xasprintf("cudaenv run --gpu native -- %s install --force-reinstall --no-deps "
				  "--no-build-isolation --no-binary %s %s==%s",
				  pip, package->name, package->name, release);

	return (struct remedy){command, xasprintf("install a build of %s that fits, or compile one: %s",
						  package->name, command)};
}

static void check_package(struct examination *examination, struct binary_host *host,
			  const struct python_package *package)
{
	scoped(binaries) binaries = {0};
	scoped(strv) reported = {0}; /* one finding of each id is enough for a package */

	read_libraries(package, &binaries);

	auto_free struct findings *found = xcalloc(binaries.len + 1, sizeof(*found));

	/* A bundled copy of one of NVIDIA's libraries is not checked. */
	for (size_t i = 0; i < binaries.len; i++)
		if (!soname_is_cuda(binaries.items[i].name))
			binary_check(host, &binaries, &binaries.items[i], &found[i]);
	for (size_t i = 0; i < binaries.len; i++)
		vec_each (finding, &found[i]) {
			const struct binary *binary = &binaries.items[i];
			bool matters = finding->severity != SEVERITY_OK &&
				       !strv_has(&reported, finding->id) &&
				       !is_reported_elsewhere(examination, package, binary, finding->id);

			for (size_t j = 0; matters && j < binaries.len; j++)
				matters = !can_replace(&binaries.items[j], &found[j], binary, finding->id);
			if (!matters)
				continue;
			strv_add(&reported, finding->id);
			findings_add_remedy(
				&examination->findings, finding->id, finding->severity,
				xasprintf("%s %s: %s", package->name, package->version, finding->message),
				remedy_for(examination, package, finding));
		}
	for (size_t i = 0; i < binaries.len; i++)
		findings_clear(&found[i]);
}

void doctor_check_extensions(struct examination *examination)
{
	scoped(binary_host) host = {&examination->machine.compat, &examination->machine.driver,
				    &examination->environment};

	vec_each (package, &examination->environment.packages)
		if (!text_matches(package->name, NOT_EXTENSIONS))
			check_package(examination, &host, package);
}
