/* Compiles share/kernel.cu with the prefix's NVRTC, which needs no host compiler, and runs it through the
 * driver. */
#include "base/path.h"
#include "base/process.h"
#include "verify/check_run.h"

/* Returns 1 if it compiled. */
static int compile(struct check_run *check_run, const char *folder, const char *const *argv,
		   const char *architecture, struct error *err)
{
	scoped(process) probe = {.env = &check_run->env,
				 .folder = folder,
				 .timeout_ms = CHECK_TIMEOUT_MS,
				 .errors_apart = true};

	if (process_run(&probe, argv, err) < 0)
		return -1;

	const char *said = probe.output.len ? text_trim(probe.output.data) : "failed it crashed";
	const char *release = text_after(said, "compiled ");
	struct version cuda = check_run->prefix->receipt.plan.cuda;

	if (!release) {
		check_run_record(check_run, "nvrtc", "failed", "%.600s", text_after(said, "failed ") ?: said);
		return 0;
	}
	if (version_compare_shared(version_of(release), cuda) != 0) {
		check_run_record(check_run, "nvrtc", "failed", "it is NVRTC %s, and the toolkit is CUDA %s",
				 release, version_text(cuda).text);
		return 0;
	}
	check_run_record(check_run, "nvrtc", "passed", "this prefix's %s compiled a kernel%s%s", release,
			 *architecture ? " for sm_" : "", architecture);
	return 1;
}

int check_nvrtc(struct check_run *check_run, const char *library, struct error *err)
{
	const struct prefix *prefix = check_run->prefix;
	struct version cuda = prefix->receipt.plan.cuda, cc = check_run->driver->gpus[0].cc;
	struct version best = driver_is_usable(check_run->driver)
				      ? compat_best_architecture(&check_run->compat, cc, cuda)
				      : (struct version){0};
	auto_free char *architecture =
		best.count ? xasprintf("%d%d", best.part[0], best.part[1]) : xstrdup("");
	/*
	 * Only a prefix with a compiler is sure to have every header. The child starts in the include folder,
	 * because NVRTC for Windows misreads a path that is not ASCII.
	 */
	auto_free char *headers =
		path_holds(prefix->path, PREFIX_NVCC) ? path_join(prefix->path, "include") : NULL;
	auto_free char *self = path_of_self();
#define PROBE(task) ARGV(self, "__probe", "nvrtc", task, library, architecture, headers ? "." : "")

	if (!library)
		check_run_record(check_run, "nvrtc", "skipped",
				 "not in this prefix; 'cudaenv add nvrtc' installs it");

	int compiled = library ? compile(check_run, headers, PROBE("load"), architecture, err) : 0;

	if (compiled <= 0) {
		check_run_skip_runs(check_run, "no kernel was compiled");
		return compiled;
	}
	if (best.count &&
	    (best.part[0] != cc.part[0] || version_compare_shared(cuda, version_of("11.1")) < 0))
		check_run_record(check_run, "run", "skipped", "this NVRTC supports the %s only through PTX",
				 check_run->driver->gpus[0].name);
	else if (check_run_kernel_program(check_run, "run", headers, PROBE("cubin"), err) < 0)
		return -1;
	return check_run_kernel_program(check_run, "ptx", headers, PROBE("ptx"), err);
}
