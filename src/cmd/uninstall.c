#include "ops/uninstall.h"
#include "base/strbuf.h"
#include "cmd/commands.h"
#include "ops/gc.h"
#include "ui/print.h"

static int check_words(const struct call *call, struct error *err)
{
	struct spec spec;

	if (!call->words.len == !call_flag(call, "all")) {
		error_of(err, ERROR_USAGE, "uninstall needs an argument or --all, and not both");
		return error_hint(err, "usage: cudaenv uninstall %s", call->command->arguments);
	}
	vec_each (word, &call->words)
		if (spec_parse(*word, &spec, err) < 0)
			return -1;
	return 0;
}

static void tell(const struct call *call, const struct strv *names)
{
	bool dry = call_flag(call, "dry-run");
	auto_free char *all = strv_join(names, ", ");
	scoped(garbage) garbage = {0};
	scoped(strbuf) line = {0};
	struct error unknown;

	strbuf_printf(&line, "%s %s", dry ? "would remove" : "removed", names->len ? all : "nothing");
	if (gc_find(call->roots.own, names, &garbage, &unknown) == 0)
		strbuf_printf(&line, "; 'cudaenv gc' would %sfree %s", dry ? "then " : "",
			      text_size(garbage.bytes).text);
	if (dry)
		puts(line.data);
	else
		print_note("%s", line.data);
}

static int run(struct call *call, struct error *err)
{
	scoped(workspace) workspace = {.reporter = call->reporter};
	scoped(uninstall) uninstall = {&call->roots, call->reporter, &call->words, call_flag(call, "force")};

	if (check_words(call, err) < 0)
		return -1;
	if (call_flag(call, "dry-run") ? uninstall_preview(&uninstall, err) < 0
				       : workspace_open(&workspace, call->roots.own, "uninstall", err) < 0 ||
						 uninstall_prefixes(&uninstall, &workspace, err) < 0)
		return -1;
	tell(call, &uninstall.names);
	return 0;
}

const struct command uninstall_command = {
	.name = "uninstall",
	.arguments = "SPEC...",
	.summary = "remove prefixes, or forget adopted toolkits",
	.examples = "uninstall 12.4.1-cudnn8.9.7\nuninstall 11.8 12.1\nuninstall --all --dry-run",
	.options =
		OPTIONS({.name = "all", .help = "every prefix of your own root"},
			{.name = "dry-run", .help = "say what would go, and change nothing"},
			{.name = "force", .help = "even if it is global, the system link's, or linked to"}),
	.max_words = ANY_NUMBER,
	.completion = COMPLETE_PREFIXES,
	.run = run,
};
