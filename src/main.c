#include "base/interrupt.h"
#include "base/text.h"
#include "cmd/commands.h"
#include "ops/shims.h"
#include "ui/console.h"
#include "ui/print.h"
#include "ui/synonym.h"

#include <locale.h>

static int run_command(char **argv, struct error *err)
{
	scoped(console) console = {0};
	scoped(strv) words = {0};
	scoped(call) call = {.reporter = &console.reporter};

	console_init(&console);
	strv_add_all(&words, (const char *const *)argv);
	if (text_matches(argv[0], "-h --help"))
		text_replace(words.items, xstrdup("help"));
	synonym_expand(&words);
	if (commands_find(words.items[0], &call.command, err) < 0 ||
	    call_parse(&call, (int)words.len, words.items, err) < 0)
		return -1;
	if (call.wants_help) {
		help_command(call.command);
		return 0;
	}
	if (call.command->not_on_windows && OS_IS_WINDOWS)
		return error_of(err, ERROR_USAGE, "'%s' has no meaning on Windows: %s", call.command->name,
				call.command->not_on_windows);
	if (call.command->cleans_up)
		interrupt_catch();
	if (!call.command->needs_no_root && roots_init(&call.roots, NULL, err) < 0)
		return -1;
	if (!call_flag(&call, "dry-run"))
		shims_follow_upgrade(call.reporter);
	return call.command->run(&call, err);
}

int main(int argc, char **argv)
{
	struct error err;
	int result = 0;

	os_start(&argc, &argv);
	/*
	 * libarchive returns no name for a zip member whose name the locale cannot encode. `exec` unpacks
	 * nothing, and loading a locale would take a tenth of its time.
	 */
	if (argc < 2 || !text_is(argv[1], "exec"))
		setlocale(LC_CTYPE, "C.UTF-8");
	if (argc < 2) {
		help_everyday(stderr, command_groups);
		return 2;
	}
	if (text_matches(argv[1], "--version -V"))
		puts("cudaenv " PACKAGE_VERSION);
	else
		result = run_command(argv + 1, &err);
	if ((fflush(stdout) != 0 || ferror(stdout)) && result == 0)
		result = error_from_errno(&err, "cannot write the output");
	if (result == 0)
		return 0;
	if (interrupt_signal()) {
		print_note("cudaenv: interrupted; run the command again to continue");
		os_die_of(interrupt_signal());
	}
	print_wrapped(stderr, "cudaenv: ", 2, err.message);
	if (*err.hint)
		print_line(stderr, "hint: %s", err.hint);
	return error_exit_status(&err);
}
