#include "ops/lock.h"
#include "cmd/commands.h"
#include "cmd/options.h"
#include "select/use_note.h"
#include "ui/print.h"

static int run(struct call *call, struct error *err)
{
	scoped(context) context = {0};
	scoped(order) order = {.upgrade = call_flag(call, "upgrade")};
	scoped(strv) platforms = {0};
	scoped(selection) pinned = {0};
	struct error ignored;
	scoped(locking) locking = {&context, .fits_machine = options_gpus(call)};

	if (options_platforms(call, &platforms, err) < 0 || options_open_context(call, &context, err) < 0 ||
	    locking_open(&locking, order.upgrade, err) < 0)
		return -1;
	order.request.spec = locking.pinned.spec;
	if (options_read_contents(call, &order, err) < 0)
		return -1;
	if (order_has_files(&order)) {
		error_of(err, ERROR_USAGE, "lock does not accept a local file");
		return error_hint(err,
				  "'cudaenv add FILE' installs it, and records its checksum in the lock");
	}
	if (!text_is(order.request.spec.text, locking.pinned.spec.text)) {
		error_of(err, ERROR_USAGE, "a library's version belongs in the pin");
		return error_hint(err, "run 'cudaenv local %s', and then 'cudaenv lock'",
				  order.request.spec.text);
	}
	if (locking_plan(&locking, &order, &platforms, NULL, err) < 0 || locking_write(&locking, err) < 0)
		return -1;
	if (selection_choose_pin(&pinned, &ignored) == 0 &&
	    selection_find_prefix(&call->roots, &pinned, &ignored) == 0)
		use_note_write(&call->roots, &pinned);
	vec_each (plan, &locking.lock)
		print_note("locked %s for %s: %zu components", plan_spec(plan).text, plan->platform,
			   plan->components.len);
	return 0;
}

const struct command lock_command = {
	.name = "lock",
	.summary = "record the pin's exact archives in .cuda-version.lock",
	.examples = "lock\nlock --platform linux-x86_64,linux-sbsa\nlock --profile compiler --upgrade",
	.options =
		OPTIONS(OPTIONS_OF_CONTENTS, OPTION_PLATFORM("add these platforms (default: this machine's)"),
			{.name = "upgrade", .help = "lock the newest release that the pin allows"},
			OPTION_GPU, OPTION_SOURCE, OPTION_OFFLINE),
	.run = run,
};
