/* Compiles share/kernel.cu with machine code and PTX in one program, and runs it once from each. */
#include "base/environ.h"
#include "base/file.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "explain/explain.h"
#include "explain/status.h"
#include "host/compiler.h"
#include "ops/workspace.h"
#include "verify/check_run.h"

#define KERNEL_PROGRAM ("kernel" OS_EXE)
/* The sum of the squares of 0 to 255, which the kernel works out on the GPU. */
#define KERNEL_ITEMS 256L
#define KERNEL_RESULT ((KERNEL_ITEMS - 1) * KERNEL_ITEMS * (2 * KERNEL_ITEMS - 1) / 6)

void check_run_skip_runs(struct check_run *check_run, const char *why)
{
	check_run_record(check_run, "run", "skipped", "%s", why);
	check_run_record(check_run, "ptx", "skipped", "%s", why);
}

/*
 * The newest architecture that nvcc lists and the GPU runs. Toolkits before 11.1 list none, so the tables are
 * used.
 */
static int choose_architecture(struct check_run *check_run, const char *nvcc, struct version *best,
			       struct error *err)
{
	scoped(process) list = {.env = &check_run->env, .timeout_ms = CHECK_TIMEOUT_MS};
	scoped(strv) lines = {0};
	struct version cc = check_run->driver->gpus[0].cc;

	if (process_run(&list, ARGV(nvcc, "--list-gpu-arch"), err) < 0)
		return -1;
	text_lines(&lines, strbuf_text(&list.output));
	vec_each (line, &lines) {
		int number = version_of(text_after(*line, "compute_")).part[0];
		struct version listed = {2, {number / 10, number % 10}};

		if (number && version_compare(listed, cc) <= 0 && version_compare(listed, *best) > 0)
			*best = listed;
	}
	if (list.status)
		*best = compat_best_architecture(&check_run->compat, cc,
						 check_run->prefix->receipt.plan.cuda);
	return 0;
}

static const char *first_error(const struct strv *lines)
{
	vec_each (line, lines)
		if (text_matches(*line, "*error* *fatal* *cannot*"))
			return *line;
	return lines->len ? lines->items[0] : "it printed nothing";
}

static int record_compile_failure(struct check_run *check_run, const struct process *nvcc, struct error *err)
{
	scoped(findings) found = {0};
	scoped(strv) lines = {0};
	struct error unfit;

	if (explain_text(strbuf_text(&nvcc->output), &found, err) < 0)
		return -1;
	text_lines(&lines, strbuf_text(&nvcc->output));

	const char *known = findings_have(&found, SEVERITY_ERROR) ? found.items[0].message : NULL;
	/* No other compiler would help with these. */
	bool is_glibc = known && text_matches(found.items[0].id, "glibc-2.41-sinpi glibc-2.42-rsqrt");

	if (!is_glibc && compiler_check_prefix(check_run->prefix, &unfit) < 0)
		check_run_record(check_run, "compile", "failed", "%s; %s", unfit.message, unfit.hint);
	else
		check_run_record(check_run, "compile", "failed", "%s%snvcc ended with status %d: %.600s",
				 known ?: "", known ? "; " : "", nvcc->status, first_error(&lines));
	check_run_skip_runs(check_run, "the kernel did not compile");
	return interrupt_check(err);
}

/* Returns 1 if it compiled and linked. */
static int compile(struct check_run *check_run, const char *nvcc, const char *folder,
		   struct version architecture, struct error *err)
{
	auto_free char *source = data_text("kernel.cu");
	auto_free char *path = path_join(folder, "kernel.cu");
	int number = architecture.part[0] * 10 + architecture.part[1];
	/* -arch gives both machine code and PTX. */
	auto_free char *option = number ? xasprintf("-arch=sm_%d", number) : NULL;
	scoped(process) process = {.env = &check_run->env, .folder = folder, .timeout_ms = CHECK_TIMEOUT_MS};

	/*
	 * Relative, because nvcc passes it to a shell, and the data directory's path may have special
	 * characters.
	 */
	environ_set(&check_run->env, "TMPDIR", ".");
	if (file_create(path, source, strlen(source), 0644, err) < 0 ||
	    process_run(&process, ARGV(nvcc, "-o", KERNEL_PROGRAM, "kernel.cu", option), err) < 0)
		return -1;
	if (process.status || !path_holds(folder, KERNEL_PROGRAM))
		return record_compile_failure(check_run, &process, err);
	check_run_record(check_run, "compile", "passed", "nvcc compiled and linked a kernel%s%s%s%s",
			 option ? " for " : "", option ? option + strlen("-arch=") : "",
			 check_run->prefix->receipt.host_compiler ? " with " : "",
			 path_name(check_run->prefix->receipt.host_compiler ?: ""));
	return 1;
}

static void record_launch_error(struct check_run *check_run, const char *name, int code)
{
	const struct driver *driver = check_run->driver;
	struct version cuda = check_run->prefix->receipt.plan.cuda;
	auto_free char *cause = status_cause(code);

	if (code == CUDA_ERROR_NEW_PTX && text_is(name, "ptx") &&
	    compat_driver_fit(driver, cuda) == DRIVER_SAME_MAJOR)
		check_run_record(check_run, name, "skipped",
				 "this driver only compiles PTX up to CUDA %s, so build with -arch=sm_%d%d "
				 "or -arch=native%s",
				 version_text(driver->cuda).text, driver->gpus[0].cc.part[0],
				 driver->gpus[0].cc.part[1], check_run_compat_advice(check_run));
	else
		check_run_record(check_run, name, "failed", "%s; the libcuda is %s", cause, driver->library);
}

int check_run_kernel_program(struct check_run *check_run, const char *name, const char *folder,
			     const char *const *argv, struct error *err)
{
	bool through_ptx = text_is(name, "ptx");
	scoped(process) kernel = {.env = &check_run->env,
				  .folder = folder,
				  .timeout_ms = CHECK_TIMEOUT_MS,
				  .errors_apart = true};

	if (check_run_record_no_gpu(check_run, name, ""))
		return 0;
	environ_set(&check_run->env, "CUDA_FORCE_PTX_JIT", through_ptx ? "1" : NULL);
	environ_set(&check_run->env, "CUDA_DISABLE_PTX_JIT", through_ptx ? NULL : "1");
	environ_set(&check_run->env, "CUDA_CACHE_DISABLE", "1");
	if (process_run(&kernel, argv, err) < 0)
		return -1;
	environ_set(&check_run->env, "CUDA_FORCE_PTX_JIT", NULL);
	environ_set(&check_run->env, "CUDA_DISABLE_PTX_JIT", NULL);

	const char *said = strbuf_text(&kernel.output), *result = text_after(said, "result "),
		   *code = text_after(said, "error ");

	if (code)
		record_launch_error(check_run, name, version_of(code).part[0]);
	else if (!result || kernel.status)
		check_run_record(check_run, name, "failed", "the program ended with status %d: %.300s",
				 kernel.status, kernel.errors.data ? text_trim(kernel.errors.data) : said);
	else if (strtol(result, NULL, 10) != KERNEL_RESULT)
		check_run_record(check_run, name, "failed", "the kernel computed %ld, not %ld",
				 strtol(result, NULL, 10), KERNEL_RESULT);
	else if (through_ptx)
		check_run_record(check_run, name, "passed",
				 "the driver compiled the PTX, and the result is right");
	else
		check_run_record(check_run, name, "passed", "right result on the %s, through %s",
				 check_run->driver->gpus[0].name, check_run->driver->library);
	return 0;
}

int check_kernel(struct check_run *check_run, struct error *err)
{
	auto_free char *nvcc = path_join(check_run->prefix->path, PREFIX_NVCC);
	scoped(scratch) scratch = {0};
	struct version architecture = {0};

	if (!path_exists(nvcc)) {
		check_run_record(check_run, "compile", "skipped", "this prefix has no nvcc");
		check_run_skip_runs(check_run, "this prefix has no nvcc");
		return 0;
	}
	if (scratch_init(&scratch, check_run->own_root, err) < 0 ||
	    (driver_is_usable(check_run->driver) &&
	     choose_architecture(check_run, nvcc, &architecture, err) < 0))
		return -1;

	int compiled = compile(check_run, nvcc, scratch.path, architecture, err);
	bool only_ptx = architecture.count && architecture.part[0] != check_run->driver->gpus[0].cc.part[0];

	if (compiled <= 0)
		return compiled;
	if (only_ptx)
		check_run_record(
			check_run, "run", "skipped",
			"this toolkit has no machine code for the %s, and supports it only through PTX",
			check_run->driver->gpus[0].name);
	else if (check_run_kernel_program(check_run, "run", scratch.path, ARGV(("./kernel" OS_EXE)), err) < 0)
		return -1;
	return check_run_kernel_program(check_run, "ptx", scratch.path, ARGV(("./kernel" OS_EXE)), err);
}
