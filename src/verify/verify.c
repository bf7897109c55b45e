#include "verify/verify.h"
#include "base/environ.h"
#include "base/path.h"
#include "choose/machine.h"
#include "explain/status.h"
#include "ops/workspace.h"
#include "select/forward_compat.h"
#include "shell/activation.h"
#include "store/audit.h"
#include "verify/check_run.h"

#include <stdarg.h>
#include <sys/utsname.h>
#include <unistd.h>

void check_run_record(struct check_run *check_run, const char *name, const char *status, const char *format,
		      ...)
{
	char detail[4096];
	va_list args;

	va_start(args, format);
	vsnprintf(detail, sizeof(detail), format, args);
	va_end(args);
	*vec_push(check_run->verdict) = (struct check){name, status, xstrdup(detail)};
}

const char *check_run_compat_advice(const struct check_run *check_run)
{
	return machine_needs_compat(check_run->prefix->receipt.plan.cuda)
		       ? "; 'cudaenv add compat' fixes that"
		       : "";
}

bool check_run_record_no_gpu(struct check_run *check_run, const char *name, const char *done_so_far)
{
	const struct driver *driver = check_run->driver;
	struct version cuda = check_run->prefix->receipt.plan.cuda;
	auto_free char *cause = driver_is_usable(driver)
					? compat_driver_problem(&check_run->compat, driver, cuda)
					: status_of_driver(driver);

	if (!cause && compat_gpu_fit(&check_run->compat, driver->gpus[0].cc, cuda) == GPU_TOO_OLD)
		cause = compat_gpu_problem(&check_run->compat, &driver->gpus[0], cuda);
	if (cause)
		check_run_record(check_run, name, driver_is_absent(driver) ? "skipped" : "failed", "%s%s%s",
				 done_so_far, cause,
				 driver_is_usable(driver) && compat_driver_fit(driver, cuda) == DRIVER_TOO_OLD
					 ? check_run_compat_advice(check_run)
					 : "");
	return cause;
}

static int check_files(struct check_run *check_run, bool hash_files, struct error *err)
{
	const struct prefix *prefix = check_run->prefix;
	scoped(receipt) whole = {0};
	scoped(audit) audit = {0};
	struct error problem;

	if (prefix_check_present(prefix, &problem) < 0 ||
	    (!prefix->receipt.adopted && receipt_read_whole(prefix->folder, &whole, &problem) < 0)) {
		check_run_record(check_run, "files", "failed", "%s", problem.message);
		return 0;
	}
	if (prefix->receipt.adopted) {
		check_run_record(check_run, "files", "skipped", "an adopted toolkit has no list of files");
		return 0;
	}
	if (audit_run(&audit, prefix->folder, &whole.files, hash_files, err) < 0)
		return -1;

	auto_free char *summary = audit_summary(&audit);

	if (audit_is_clean(&audit))
		check_run_record(check_run, "files", "passed", "%zu files %s", whole.files.len,
				 hash_files ? "match their checksums" : "are in place");
	else
		check_run_record(check_run, "files", "failed", "%s; run 'cudaenv repair %s'", summary,
				 prefix->name);
	return 0;
}

static void check_run_clear(struct check_run *check_run)
{
	compat_clear(&check_run->compat);
	strv_clear(&check_run->env);
}

static void describe_machine(const struct driver *driver, struct verdict *verdict)
{
	struct utsname host;

	uname(&host);
	verdict->host = xstrdup(host.nodename);
	if (*driver->release || driver->cuda.count)
		verdict->driver = *driver->release
					  ? xstrdup(driver->release)
					  : xasprintf("for CUDA %s", version_text(driver->cuda).text);
	verdict->gpu = driver->gpu_count ? xstrdup(driver->gpus[0].name) : NULL;
}

/*
 * Recording may fail: on a cluster's nodes the data directory is often read-only, and the check must still
 * run.
 */
static void record(const struct roots *roots, const struct prefix *prefix, const struct verdict *verdict)
{
	struct error ignored;

	if (text_is(prefix->root, roots->own) && access(roots->own, W_OK) == 0 &&
	    workspace_check_owner(roots->own, &ignored) == 0 && path_holds(roots->own, "inventory.db") &&
	    inventory_record(roots->own, prefix->name, verdict, &ignored) < 0)
		return;
}

/* The checks use the forward compatibility libraries whenever selecting the prefix would. */
static int use_compat(const struct prefix *prefix, struct activation *activation, struct driver *driver,
		      struct error *err)
{
	auto_free char *folder = NULL;

	if (forward_compat_folder(prefix, &folder, err) < 0)
		return -1;
	if (!folder || !*driver->library)
		return 0;

	auto_free char *link = path_join(folder, "libcuda.so.1");
	auto_free char *real = realpath(link, NULL);

	snprintf(driver->library, sizeof(driver->library), "%s", real ?: link);
	if (version_compare_shared(driver->cuda, prefix->receipt.plan.cuda) < 0)
		driver->cuda = version_cut(prefix->receipt.plan.cuda, 2);
	activation_add(activation, "LD_LIBRARY_PATH", take(folder), true);
	return 0;
}

int verify_prefix(const struct roots *roots, const struct prefix *prefix, const struct driver *driver,
		  bool hash_files, struct verdict *verdict, struct error *err)
{
	struct driver in_use = *driver;
	scoped(activation) activation = {0};
	scoped(check_run) check_run = {prefix, &in_use, prefix->root ? roots->own : NULL, .verdict = verdict};

	compat_init(&check_run.compat);
	activation_init_full(&activation, prefix);
	if (use_compat(prefix, &activation, &in_use, err) < 0)
		return -1;
	environ_init(&check_run.env);
	activation_apply(&activation, &check_run.env);
	describe_machine(driver, verdict);
	if (check_files(&check_run, hash_files, err) < 0 || check_compiler(&check_run, err) < 0 ||
	    check_library(&check_run, "cublas", err) < 0)
		return -1;
	/* cuDNN is reported even where it is absent, since scripts count on six checks. */
	library_each (i)
		if ((i == LIBRARY_CUDNN || prefix->receipt.plan.libraries[i].count) &&
		    check_library(&check_run, library_table[i].name, err) < 0)
			return -1;
	record(roots, prefix, verdict);
	return 0;
}

bool verify_has_passed(const struct prefix *prefix)
{
	scoped(strv) cells = {0};
	struct utsname host;

	uname(&host);
	inventory_last_checks(prefix->root, prefix->name, &cells);
	for (size_t row = 0; row < cells.len; row += RECORDED_CELLS)
		if (text_is(cells.items[row + RECORDED_STATUS], "failed") ||
		    !text_is(cells.items[row + RECORDED_HOST], host.nodename))
			return false;
	return cells.len;
}

bool verdict_has_failure(const struct verdict *verdict)
{
	vec_each (check, verdict)
		if (text_is(check->status, "failed"))
			return true;
	return false;
}
