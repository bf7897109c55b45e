#include "base/path.h"
#include "cmd/commands.h"
#include "host/toolkit.h"
#include "ops/system_link.h"
#include "select/selection.h"

#include <unistd.h>

static int target_of_path(const char *word, const char *link, char **target, struct error *err)
{
	auto_free char *real = realpath(word, NULL);

	if (!real)
		return error_from_errno(err, "cannot switch to '%s'", word);
	if (!toolkit_version(real).count)
		return error_set(err, "'%s' is not a CUDA toolkit", word);

	scoped(prefix) prefix = {.name = xstrdup(path_name(real))};
	struct error ignored;

	if (receipt_read(real, &prefix.receipt, &ignored) == 0 && prefix_check_general(&prefix, err) < 0)
		return -1;

	auto_free char *given = path_absolute(word);
	auto_free char *hop = path_link_target(given);

	/*
	 * A path that is itself a link may resolve through the system link, which would then point to itself.
	 */
	*target = hop || path_below(given, link) || !path_same(given, real) ? take(real) : take(given);
	return roots_check_path(*target, err);
}

static int target_of_spec(struct call *call, char **target, struct error *err)
{
	scoped(selection) selection = {0};

	if (roots_init(&call->roots, NULL, err) < 0)
		return -1;
	if (selection_need_prefix(&call->roots, call_word(call), &selection, err) == 0) {
		*target = xstrdup(selection.prefix.path);
		return prefix_check_general(&selection.prefix, err);
	}
	if (selection.spec.kind == SPEC_SYSTEM)
		return error_hint(err, "'cudaenv switch --restore' restores the link's original target");
	if (geteuid() == 0 && setting("SUDO_UID"))
		return error_hint(err,
				  "sudo does not see your data directory; run: sudo cudaenv switch "
				  "\"$(cudaenv prefix %s)\"",
				  selection.spec.text);
	return -1;
}

static int run(struct call *call, struct error *err)
{
	auto_free char *link = roots_system_link();
	auto_free char *target = NULL;
	const char *word = call_word(call);

	if (!word == !call_flag(call, "restore"))
		return error_of(err, ERROR_USAGE, "switch takes a version, a path or --restore");
	if (word && (path_has_folder(word) ? target_of_path(word, link, &target, err)
					   : target_of_spec(call, &target, err)) < 0)
		return -1;
	if ((word ? system_link_switch(link, target, call->reporter, err)
		  : system_link_restore(link, call->reporter, err)) < 0)
		return -1;

	text_replace(&link, roots_system_link());

	auto_free char *now = realpath(link, NULL);

	printf(now ? "%s -> %s\n" : "%s does not point to anything\n", roots_system_link_name(link), now);
	return 0;
}

const struct command switch_command = {
	.name = "switch",
	.arguments = "SPEC|PATH",
	.summary = "point /usr/local/cuda at a version, for the whole machine",
	.examples = "switch 12.4\nsudo cudaenv switch \"$(cudaenv prefix 12.4)\"\nswitch --restore",
	.options = OPTIONS({.name = "restore", .help = "restore the link's original target"}),
	.max_words = 1,
	.completion = COMPLETE_PREFIXES,
	.needs_no_root = true,
	.run = run,
};
