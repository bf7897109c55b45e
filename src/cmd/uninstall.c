#include "ops/uninstall.h"
#include "base/strbuf.h"
#include "cmd/commands.h"
#include "ops/gc.h"
#include "ui/print.h"

enum {
	DEFAULT_DAYS = 30
};

static int read_arguments(const struct call *call, struct uninstall *uninstall, struct error *err)
{
	const char *days = call_value(call, "days");
	struct spec spec;

	uninstall->force = call_flag(call, "force");
	uninstall->only_unused = call_flag(call, "unused");
	uninstall->days = DEFAULT_DAYS;
	if (call_exclude(call, "unused", "all force", err) < 0)
		return -1;
	if (!call->words.len == !(call_flag(call, "all") || uninstall->only_unused)) {
		error_of(err, ERROR_USAGE,
			 "uninstall takes either prefix names or one of --all and --unused");
		return error_hint(err, "usage: cudaenv uninstall %s", call->command->arguments);
	}
	if (days && !uninstall->only_unused)
		return error_of(err, ERROR_USAGE, "--days requires --unused");
	if (days && !text_to_count(days, &uninstall->days))
		return error_of(err, ERROR_USAGE, "--days takes a whole number, not '%s'", days);
	vec_each (word, &call->words)
		if (spec_parse(*word, &spec, err) < 0)
			return -1;
	return 0;
}

/* The point of --unused is to free space, so it runs gc too. `workspace` is NULL for --dry-run. */
static int finish(const struct uninstall *uninstall, const struct workspace *workspace, struct error *err)
{
	const char *root = uninstall->roots->own;
	auto_free char *names =
		uninstall->names.len ? strv_join(&uninstall->names, ", ") : xstrdup("nothing");
	scoped(garbage) garbage = {0};
	scoped(strbuf) line = {0};
	bool is_known = gc_find(root, &uninstall->names, &garbage, err) == 0;
	struct short_text size = text_size(garbage.bytes);
	int result = 0;

	strbuf_printf(&line, "%s %s", workspace ? "removed" : "would remove", names);
	if (is_known && !uninstall->only_unused) {
		strbuf_printf(&line, "; 'cudaenv gc' would %sfree %s", workspace ? "" : "then ", size.text);
	} else if (is_known) {
		result = workspace ? gc_remove(workspace, &garbage, err)
				   : gc_preview(root, &garbage, uninstall->reporter, err);
		if (result == 0)
			strbuf_printf(&line, ", and %s %s", workspace ? "freed" : "free", size.text);
	}
	if (workspace)
		print_note("%s", line.data);
	else
		print_line(stdout, "%s", line.data);
	return result;
}

static int run(struct call *call, struct error *err)
{
	scoped(workspace) workspace = {.reporter = call->reporter};
	scoped(uninstall) uninstall = {&call->roots, call->reporter, &call->words};

	if (read_arguments(call, &uninstall, err) < 0)
		return -1;
	if (call_flag(call, "dry-run"))
		return uninstall_preview(&uninstall, err) < 0 ? -1 : finish(&uninstall, NULL, err);
	if (workspace_open(&workspace, call->roots.own, "uninstall", err) < 0 ||
	    uninstall_prefixes(&uninstall, &workspace, err) < 0 || finish(&uninstall, &workspace, err) < 0)
		return -1;
	/* gc may have removed the toolkit of a deleted environment. */
	if (uninstall.only_unused)
		workspace_try_settle(&workspace, &call->roots);
	return 0;
}

const struct command uninstall_command = {
	.name = "uninstall",
	.arguments = "SPEC...",
	.summary = "remove prefixes, or forget adopted toolkits",
	.examples = "uninstall 12.4.1-cudnn8.9.7\nuninstall 11.8 12.1\nuninstall --unused --dry-run",
	.options = OPTIONS(
		{.name = "all", .help = "remove every prefix in your data directory"},
		{.name = "unused", .help = "remove every unused prefix, then run gc"},
		{.name = "days", .value = "N", .help = "with --unused: keep if used in N days (default 30)"},
		{.name = "dry-run", .help = "say what would be removed, and change nothing"},
		{.name = "force", .help = "remove a prefix even if it is in use"}),
	.max_words = ANY_NUMBER,
	.completion = COMPLETE_PREFIXES,
	.run = run,
};
