#include "verify/verify.h"
#include "cmd/commands.h"
#include "select/use_note.h"
#include "ui/print.h"
#include "ui/show.h"

static int choose(const struct call *call, struct prefixes *prefixes, struct error *err)
{
	scoped(selection) selection = {0};

	if (call_flag(call, "all") && call_word(call))
		return error_of(err, ERROR_USAGE, "verify takes either a version or --all");
	if (call_flag(call, "all"))
		return prefixes_list_all(&call->roots, prefixes, call->reporter, err);
	/* A missing toolkit is reported as a failed check. */
	if (selection_need_prefix(&call->roots, call_word(call), &selection, err) < 0 &&
	    !selection.prefix.name)
		return -1;
	use_note_write(&call->roots, &selection);
	*vec_push(prefixes) = take(selection.prefix);
	return 0;
}

static int run(struct call *call, struct error *err)
{
	scoped(prefixes) prefixes = {0};
	scoped(strv) failed = {0};
	json_auto_t *json = call_flag(call, "json") ? json_array() : NULL;
	struct driver driver;

	if (inventory_check_schema(call->roots.own, err) < 0 || choose(call, &prefixes, err) < 0 ||
	    driver_probe(&driver, true, DRIVER_TIMEOUT_MS, err) < 0)
		return -1;
	if (!prefixes.len)
		print_note("nothing is installed, so nothing was checked");
	vec_each (prefix, &prefixes) {
		scoped(verdict) verdict = {0};

		if (verify_prefix(&call->roots, prefix, &driver, call_flag(call, "files"), &verdict, err) < 0)
			return -1;
		if (verdict_has_failure(&verdict))
			strv_add(&failed, prefix->name);
		if (json) {
			json_array_append_new(json, show_verdict_json(prefix->name, &verdict));
			continue;
		}
		printf("%s on %s%s%s\n", prefix->name, verdict.host, verdict.driver ? ", driver " : "",
		       verdict.driver ?: "");
		show_verdict(stdout, &verdict);
		fflush(stdout);
	}
	if (json)
		json_emit(take(json));

	auto_free char *names = strv_join(&failed, ", ");

	return failed.len ? error_of(err, ERROR_CHECK, "the check failed for %s", names) : 0;
}

const struct command verify_command = {
	.name = "verify",
	.arguments = "[SPEC]",
	.summary = "compile and run a kernel, and try cuBLAS and cuDNN",
	.examples = "verify\nverify --all --files\nsrun cudaenv verify --json",
	.options = OPTIONS({.name = "all", .help = "every prefix"},
			   {.name = "files", .help = "also verify checksums, and look for added files"},
			   OPTION_JSON),
	.max_words = 1,
	.completion = COMPLETE_PREFIXES,
	.cleans_up = true,
	.run = run,
};
