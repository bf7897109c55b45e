#include "doctor/libs.h"
#include "base/path.h"
#include "choose/machine.h"
#include "cmd/commands.h"
#include "doctor/binary_check.h"
#include "ui/print.h"
#include "ui/show.h"

struct inspection {
	struct binaries binaries;
	struct load_order order; /* only for a single program or shared library */
	struct machine machine;
	struct installed environment;
	struct findings findings;
	struct strv answers; /* for each binary: is it compatible? "yes", "no" or "unknown" */
};

static void inspection_clear(struct inspection *seen)
{
	binaries_clear(&seen->binaries);
	load_order_clear(&seen->order);
	machine_clear(&seen->machine);
	installed_clear(&seen->environment);
	findings_clear(&seen->findings);
	strv_clear(&seen->answers);
}

/* Files that are installed beside a torch are checked against that one, whichever environment is active. */
static void read_environment(struct inspection *seen)
{
	const char *first = seen->binaries.len ? seen->binaries.items[0].path : NULL;
	auto_free char *site = first ? realpath(first, NULL) : NULL;
	char *end = site ? strstr(site, "-packages/") : NULL;
	struct installed *environment = &seen->environment;

	installed_read(environment);
	if (!end)
		return;
	end[strlen("-packages")] = '\0';
	vec_each (own, &environment->python.sites)
		if (path_same(*own, site))
			return;
	installed_clear(environment);
	*environment = (struct installed){0};
	strv_add(&environment->python.sites, site);
	installed_read_torch(environment, site);
}

/*
 * By the time an extension is imported, torch has loaded the environment's own CUDA libraries, unless
 * LD_LIBRARY_PATH or a preloaded library took their place.
 */
static void add_torch_libraries(const struct binary_host *host, struct load_order *order)
{
	vec_each (library, order) {
		if (!soname_is_cuda(library->name) || text_matches(library->rule ?: "", "LD_* ld.so.preload"))
			continue;

		char *path = binary_find_in_environment(host, library->name);

		if (!path)
			continue;
		text_replace(&library->path, path);
		elf_clear(&library->elf);
		library->damaged = false;
		library->rule = "loaded by torch";
	}
}

static int check(const struct call *call, struct inspection *seen, struct error *err)
{
	const struct driver *driver = &seen->machine.driver;
	scoped(binary_host) host = {&seen->machine.compat, driver, &seen->environment};
	const struct binary *single = seen->binaries.is_one_file ? seen->binaries.items : NULL;

	if (machine_ask(&seen->machine, err) < 0)
		return -1;
	read_environment(seen);
	vec_each (binary, &seen->binaries) {
		scoped(findings) own = {0};

		binary_check(&host, &seen->binaries, binary, &own);
		if (findings_have(&own, SEVERITY_ERROR))
			strv_add(&seen->answers, "no");
		else
			strv_add(&seen->answers, driver->gpu_count ? "yes" : "unknown");
		vec_each (finding, &own)
			findings_add_remedy(&seen->findings, finding->id, finding->severity,
					    take(finding->message), take(finding->remedy));
	}
	if (!single || !single->elf.needed.len)
		return 0;
	if (loader_trace(single->path, &seen->order, err) < 0)
		return -1;
	if (binary_torch(&host, single))
		add_torch_libraries(&host, &seen->order);
	return libs_judge(&seen->order, &call->roots, call->reporter, &seen->findings, err);
}

static void list_targets(const struct binary *binary, struct strv *names)
{
	vec_each (found, &binary->code)
		strv_add(names, gpu_target_text(found->target).text);
}

static bool is_shown(const struct load_order *order, const struct loaded *library)
{
	return library != order->items && soname_is_cuda(path_name(library->name));
}

static void print_json(const struct inspection *seen)
{
	const struct load_order *order = &seen->order;
	json_t *binaries = json_array(), *libraries = json_array();

	for (size_t i = 0; i < seen->binaries.len; i++) {
		const struct binary *binary = &seen->binaries.items[i];
		const char *answer = seen->answers.items[i];
		scoped(strv) targets = {0};

		list_targets(binary, &targets);
		json_array_append_new(binaries,
				      json_pack("{s:o, s:o, s:o, s:o}", "name", json_of_text(binary->name),
						"cuda", json_of_version(binary_cuda(binary)), "gpu_code",
						json_of_texts(&targets), "compatible",
						text_is(answer, "unknown")
							? json_null()
							: json_boolean(text_is(answer, "yes"))));
	}
	vec_each (library, order)
		if (is_shown(order, library))
			json_array_append_new(
				libraries,
				json_pack("{s:o, s:o, s:o, s:o}", "name", json_of_text(library->name), "path",
					  json_of_text(library->path), "rule", json_of_text(library->rule),
					  "needed_by", json_of_text(order->items[library->parent].name)));
	json_emit(json_pack("{s:o, s:o, s:o}", "binaries", binaries, "libraries", libraries, "findings",
			    show_findings_json(&seen->findings)));
}

/* "NVIDIA H100 (sm_90), a driver for CUDA 13.0, torch 2.9.1". */
static char *describe_machine(const struct inspection *seen)
{
	const struct driver *driver = &seen->machine.driver;
	const struct binary_host host = {.environment = &seen->environment};
	scoped(strv) parts = {0};

	for (const struct gpu *gpu = driver->gpus; gpu < driver->gpus + driver->gpu_count; gpu++) {
		auto_free char *text = xasprintf("%s (sm_%d%d)", gpu->name, gpu->cc.part[0], gpu->cc.part[1]);

		strv_add_unique(&parts, text);
	}
	if (!driver->gpu_count)
		strv_add(&parts, "no GPU");
	if (driver->cuda.count)
		strv_add_owned(&parts, xasprintf("a driver for CUDA %s", version_text(driver->cuda).text));
	vec_each (binary, &seen->binaries)
		if (binary_torch(&host, binary)) {
			strv_add_owned(&parts, xasprintf("torch %s", binary_torch(&host, binary)->version));
			break;
		}
	return strv_join(&parts, ", ");
}

static void print_binaries(const struct inspection *seen)
{
	auto_free char *machine = describe_machine(seen);
	scoped(strv) cells = {0};

	strv_split(&cells, "FILE|CUDA|COMPATIBLE|GPU CODE", "|");
	for (size_t i = 0; i < seen->binaries.len; i++) {
		const struct binary *binary = &seen->binaries.items[i];
		struct version cuda = binary_cuda(binary);
		scoped(strv) targets = {0};

		list_targets(binary, &targets);
		strv_add(&cells, binary->name);
		strv_add(&cells, cuda.count ? version_text(cuda).text : "-");
		strv_add(&cells, seen->answers.items[i]);
		strv_add_owned(&cells, targets.len ? strv_join(&targets, " ") : xstrdup("none found"));
	}
	print_table(&cells, 4);
	print_wrapped(stdout, "This machine: ", 2, machine);
}

static void print_libraries(const struct load_order *order)
{
	scoped(strv) cells = {0};

	strv_split(&cells, "LIBRARY|FOUND BY|PATH", "|");
	vec_each (library, order)
		if (is_shown(order, library))
			strv_add_all(&cells,
				     ARGV(library->name, library->rule ?: "not found", library->path ?: ""));
	if (cells.len > 3) {
		putchar('\n');
		print_table(&cells, 3);
	} else {
		print_note("it loads no CUDA library at start-up; nvcc links the runtime statically, and "
			   "libraries that are opened later are not shown");
	}
}

static int run(struct call *call, struct error *err)
{
	scoped(inspection) seen = {0};

	if (binaries_read(call_word(call), &seen.binaries, call->reporter, err) < 0 ||
	    check(call, &seen, err) < 0)
		return -1;
	if (call_flag(call, "json")) {
		print_json(&seen);
		return 0;
	}
	if (seen.binaries.len)
		print_binaries(&seen);
	else
		print_note("no binary in '%s' uses CUDA", call_word(call));
	if (seen.order.len)
		print_libraries(&seen.order);
	if (seen.findings.len)
		putchar('\n');
	show_findings(&seen.findings);
	return 0;
}

const struct command libs_command = {
	.name = "libs",
	.arguments = "FILE|WHEEL|FOLDER",
	.summary = "show a binary's CUDA version, GPU code and libraries",
	.examples = "libs ./train\nlibs dist/kernels-1.0-cp312-cp312-linux_x86_64.whl\nlibs .venv\n"
		    "exec 12.4 -- cudaenv libs build/libmodel.so",
	.options = OPTIONS(OPTION_JSON),
	.min_words = 1,
	.max_words = 1,
	.not_on_windows = "libs reads Linux binaries only; 'cudaenv doctor' checks the DLLs on PATH",
	.run = run,
};
