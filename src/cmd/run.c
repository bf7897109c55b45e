#include "cmd/run.h"
#include "base/environ.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "base/process.h"
#include "cmd/commands.h"
#include "cmd/exec.h"
#include "cmd/options.h"
#include "doctor/build_folders.h"
#include "ui/json.h"
#include "ui/print.h"

/* Each version gets a `run` of its own, because a process cannot leave a private link again. */
static void add_single_run(struct strv *argv, const struct call *call, const struct prefix *prefix)
{
	strv_add_owned(argv, path_of_self());
	strv_add(argv, "run");
	vec_each (option, call)
		if (!text_matches(option->name, "each json"))
			strv_add_owned(argv, xasprintf("--%s%s%s", option->name, option->value ? "=" : "",
						       option->value ?: ""));
	strv_add_all(argv, ARGV(prefix->name ?: "system", "--"));
	strv_add_all(argv, (const char *const *)call->rest);
}

/* Returns the status as a shell gives it. `since` is when the first version started. */
static int run_and_wait(const struct call *call, const struct prefix *prefix, time_t since, struct error *err)
{
	scoped(strv) argv = {0};
	scoped(strv) env = {0};

	add_single_run(&argv, call, prefix);
	environ_init(&env);

	int status = process_attend(argv.items, &env, call_flag(call, "json"), err);

	/* A build folder that is up to date for another toolkit runs no nvcc, so the guard cannot stop it. */
	if (status == 0 && builds_check_used(prefix, call->rest, since, err) < 0) {
		print_note("cudaenv: %s; %s", err->message, err->hint);
		return 1;
	}
	return status;
}

/* Adds a row for the spec, and says whether the command succeeded under it. */
static bool run_under(const struct call *call, const char *spec, time_t since, json_t *json,
		      struct strv *cells)
{
	scoped(prefix) prefix = {0};
	struct error err;

	print_note("== %s", spec);

	int status = run_obtain(call, spec, &prefix, NULL, &err);
	int64_t started = clock_ms();

	status = status < 0 ? -1 : run_and_wait(call, &prefix, since, &err);

	double seconds = (double)(clock_ms() - started) / 1000;
	const char *name = prefix.name ?: status < 0 ? NULL : "system";

	if (status < 0)
		print_note("cudaenv: %s%s%s", err.message, *err.hint ? "; " : "", err.hint);
	json_array_append_new(
		json, json_pack("{s:o, s:o, s:o, s:f, s:o}", "spec", json_of_text(spec), "name",
				json_of_text(name), "status", status < 0 ? json_null() : json_integer(status),
				"seconds", seconds, "error", json_of_text(status < 0 ? err.message : NULL)));
	strv_add(cells, spec);
	strv_add(cells, name ?: "-");
	strv_add_owned(cells, status > 0 ? xasprintf("failed with status %d", status)
					 : xstrdup(status < 0 ? "not installed" : "passed"));
	strv_add_owned(cells, status < 0 ? xstrdup("-") : xasprintf("%.1f s", seconds));
	return status == 0;
}

static int run_each(const struct call *call, struct error *err)
{
	scoped(strv) specs = {0};
	scoped(strv) cells = {0};
	json_auto_t *json = json_array();
	time_t since = time(NULL);
	size_t failed = 0;
	struct spec spec;

	call_values(call, "each", ", ", &specs);
	if (!specs.len || call_word(call))
		return error_of(err, ERROR_USAGE,
				"--each takes the versions, separated by commas, in place of SPEC");
	vec_each (text, &specs)
		if (spec_parse(*text, &spec, err) < 0)
			return -1;
	strv_split(&cells, "SPEC PREFIX RESULT TIME", " ");
	vec_each (text, &specs) {
		failed += !run_under(call, *text, since, json, &cells);
		if (interrupt_check(err) < 0)
			return -1;
	}
	if (call_flag(call, "json"))
		json_emit(take(json));
	else
		print_table(&cells, 4);
	return failed ? error_set(err, "%zu of %zu failed", failed, specs.len) : 0;
}

static int run(struct call *call, struct error *err)
{
	scoped(prefix) prefix = {0};
	scoped(machine) machine = {0};
	scoped(launch) launch = {0};

	if (call_flag(call, "each"))
		return run_each(call, err);
	if (call_flag(call, "json"))
		return error_of(err, ERROR_USAGE, "--json requires --each");
	if (run_obtain(call, call_word(call), &prefix, &machine, err) < 0 ||
	    exec_prepare(call, &prefix, &machine, &launch, err) < 0)
		return -1;
	return process_become(launch.argv.items, &launch.env, err);
}

const struct command run_in_command = {
	.name = "run",
	.arguments = "[SPEC --] COMMAND...",
	.summary = "run a command with the CUDA that it needs, installing it first",
	.examples = "run make\nrun --gpu native -- uv sync\nrun -- pip install --no-build-isolation .\nrun "
		    "12.9 -- nvcc kernel.cu\n"
		    "run --each 12.4,12.9,13.0 -- ./test.sh",
	.options = OPTIONS(
		{.name = "each", .value = "A,B", .help = "run once for each version, then print a summary"},
		OPTIONS_OF_LAUNCH, OPTION_SOURCE, OPTION_JOBS, OPTION_OFFLINE, OPTION_NO_VERIFY,
		{.name = "json", .help = "with --each: print the table as JSON"}),
	.max_words = 1,
	.completion = COMPLETE_RELEASES,
	.runs_another = true,
	.cleans_up = true,
	.run = run,
};
