#include "cmd/version_file.h"
#include "base/file.h"
#include "base/folder.h"
#include "doctor/build_folders.h"
#include "ops/attach.h"
#include "select/old_name.h"
#include "select/pin.h"
#include "select/use_note.h"
#include "ui/json.h"
#include "ui/print.h"

int version_file_show(const struct call *call, const char *path, struct error *err)
{
	struct spec spec = {.text = "system"};

	if (path && pin_read(path, &spec, err) < 0)
		return -1;
	if (call_flag(call, "json"))
		json_emit(json_pack("{s:s, s:o}", "spec", spec.text, "file", json_of_text(path)));
	else
		puts(spec.text);
	return 0;
}

int version_file_change(const struct call *call, const char *path, struct error *err)
{
	auto_free char *temporary = file_temporary_name(path);
	struct spec spec;

	if (call_flag(call, "unset") && call_word(call))
		return error_of(err, ERROR_USAGE, "%s takes either a version or --unset",
				call->command->name);
	if (call_flag(call, "unset"))
		return file_remove(temporary, err) < 0 ? -1 : file_remove(path, err);
	if (old_name_parse_spec(call_word(call), &spec, err) < 0 || folder_make_parent(path, err) < 0)
		return -1;
	return pin_write(path, &spec, err);
}

static void comment_on_pin(const struct call *call)
{
	scoped(selection) pinned = {0};
	scoped(selection) selected = {0};
	bool hook_follows = text_is(setting("CUDAENV_SHELL"), "hook");
	struct error problem;

	/* Do not repeat what the prompt hook is about to print. */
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

	if (installed) {
		use_note_write(&call->roots, &pinned);
		attach_follow_pin(&call->roots, &pinned, call->reporter);
	}
	builds_check(&(struct builds_toolkit){pinned.spec.text, installed ? pinned.prefix.path : NULL,
					      installed ? pinned.prefix.receipt.plan.cuda : pinned.spec.cuda},
		     &findings);
	/* The command gets a line of its own, so that it is easy to paste. */
	vec_each (finding, &findings) {
		print_note("note: %s:", finding->message);
		print_line(stderr, "  %s", remedy_text(&finding->remedy));
	}
}

void version_file_note_pin(const struct call *call)
{
	auto_free char *pin = pin_find();

	if (!pin)
		return;
	comment_on_pin(call);
	name_stale_builds(call);
}
