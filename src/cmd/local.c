#include "base/path.h"
#include "choose/choose.h"
#include "cmd/choice.h"
#include "cmd/commands.h"
#include "doctor/build_folders.h"
#include "select/pin.h"
#include "select/selection.h"
#include "ui/print.h"

/* A version that is not installed may be pinned, since `install` reads the pin; a name may be a typing error.
 */
static int check_name(const struct call *call, struct error *err)
{
	scoped(selection) selection = {0};

	return selection_resolve(&call->roots, call_word(call), &selection, err) < 0 &&
			       (err->kind != ERROR_MISSING || selection.spec.kind == SPEC_NAME)
		       ? -1
		       : 0;
}

static void comment_on_pin(const struct call *call)
{
	scoped(selection) pinned = {0};
	scoped(selection) selected = {0};
	bool hook_follows = text_is(setting("CUDAENV_SHELL"), "hook");
	struct error problem;

	/* What the hook is about to say is not said twice. */
	if (hook_follows && !setting("CUDAENV_VERSION"))
		return;
	if (selection_choose_pin(&pinned, &problem) < 0 ||
	    selection_find_prefix(&call->roots, &pinned, &problem) < 0)
		print_note("note: %s; %s", problem.message, problem.hint);
	if (hook_follows || selection_resolve(&call->roots, NULL, &selected, &problem) < 0)
		return;

	auto_free char *note = selection_override_note(&call->roots, &selected);

	if (note)
		print_note("note: %s", note);
}

static void name_stale_builds(const struct call *call)
{
	scoped(selection) pinned = {0};
	scoped(findings) findings = {0};
	struct error ignored;

	if (selection_choose_pin(&pinned, &ignored) < 0 || pinned.spec.kind == SPEC_SYSTEM)
		return;

	bool installed = selection_find_prefix(&call->roots, &pinned, &ignored) == 0;

	builds_check(&(struct builds_toolkit){pinned.spec.text, installed ? pinned.prefix.path : NULL,
					      installed ? pinned.prefix.receipt.plan.cuda : pinned.spec.cuda},
		     &findings);
	/* The command has a line to itself, since it is to be pasted. */
	vec_each (finding, &findings) {
		print_note("note: %s:", finding->message);
		fprintf(stderr, "  %s\n", finding->remedy.command);
	}
}

/* Puts what `suggest` says in the place of the word "auto". */
static int choose_automatically(struct call *call, struct error *err)
{
	scoped(suggestion) suggestion = {0};

	if (!call_word(call) || strcasecmp(call_word(call), "auto") != 0 || call_flag(call, "unset"))
		return 0;
	if (suggest_for_machine(NULL, &suggestion, err) < 0)
		return -1;
	suggest_prefer_installed(&suggestion, &call->roots);
	vec_each (reason, &suggestion.reasons)
		print_note("%s", *reason);
	print_note("pinning %s", suggestion.specs.items[0]);
	text_replace(&call->words.items[0], xstrdup(suggestion.specs.items[0]));
	return 0;
}

static int run(struct call *call, struct error *err)
{
	auto_free char *nearest = pin_find();
	auto_free char *here = path_absolute(PIN_NAME);

	if (!call_word(call) && !call_flag(call, "unset"))
		return nearest ? choice_show(call, nearest, err)
			       : error_set(err, "there is no " PIN_NAME " here or above");
	if (choose_automatically(call, err) < 0 || (call_word(call) && check_name(call, err) < 0) ||
	    choice_change(call, here, err) < 0)
		return -1;
	if (call_word(call))
		comment_on_pin(call);
	else if (nearest && !text_is(nearest, here))
		print_note("note: this folder had no pin; %s still applies", nearest);
	name_stale_builds(call);
	return 0;
}

const struct command local_command = {
	.name = "local",
	.alias = "pin",
	.arguments = "[SPEC | auto]",
	.summary = "select a version for this project, in .cuda-version",
	.examples = "local 12.4-cudnn9\nlocal auto\nlocal\nlocal --unset",
	.options = CHOICE_OPTIONS("remove this folder's .cuda-version"),
	.max_words = 1,
	.completion = COMPLETE_PREFIXES,
	.run = run,
};
