/*
 * cudaenv-shim: the small executable behind the shims and the shell integration. It links libc
 * alone and reads only file names and small files, since it runs at every prompt and every nvcc.
 *
 *   nvcc ARG...                          (through a link) run the selected prefix's program
 *   cudaenv-shim hook SHELL MEMO         print the code of one step of the prompt hook
 *   cudaenv-shim use SHELL MEMO WORD...  the same, after what `cudaenv use WORD...` asks for
 *   cudaenv-shim enter SHELL MEMO        the same, after a script's cd
 *   cudaenv-shim idle SHELL MEMO         exit with 0 if a step would do nothing, and silently with 1 if not
 *   nvcc-guard NVCC ARG...               (through a link) see shell/guard.h
 *   real-ld ARG...                       likewise
 */
#include "base/environ.h"
#include "base/path.h"
#include "base/process.h"
#include "select/program.h"
#include "select/shim_origin.h"
#include "shell/guard.h"
#include "shell/hook.h"
#include "shell/shim.h"

#include <unistd.h>

/* Set while a shim runs a program from PATH, which may be a wrapper that calls the shim again. */
#define DEPTH_VARIABLE "CUDAENV_SHIM_DEPTH"
enum {
	MAX_DEPTH = 8
};

/* Messages may quote names and files from a project, so terminal control characters are made harmless. */
static void print_message(const char *label, const char *message)
{
	auto_free char *printable = text_printable(message);

	fprintf(stderr, "%s: %s\n", label, printable);
}

static int guard_against_loop(struct strv *env, const char *name, struct error *err)
{
	int64_t depth = 0;

	text_to_count(setting(DEPTH_VARIABLE) ?: "0", &depth);
	if (depth >= MAX_DEPTH)
		return error_of(err, ERROR_NOT_EXECUTABLE,
				"the next '%s' on PATH is a wrapper that runs the shim again", name);

	auto_free char *deeper = xasprintf("%d", (int)depth + 1);

	environ_set(env, DEPTH_VARIABLE, deeper);
	return 0;
}

static int run_shim(char **argv, struct error *err)
{
	auto_free char *root = program_shim_root();
	scoped(roots) roots = {0};
	scoped(shim) shim = {0};

	if (roots_init(&roots, root, err) < 0 || shim_resolve(&shim, &roots, argv, err) < 0 ||
	    (!shim.selection.prefix.name && guard_against_loop(&shim.env, path_name(argv[0]), err) < 0))
		return -1;
	return process_become(shim.argv.items, &shim.env, err);
}

static int run_guard(char **argv, struct error *err)
{
	scoped(strv) command = {0};
	scoped(strv) env = {0};
	bool is_linker = text_is(path_name(argv[0]), GUARD_LINKER_NAME);

	strv_add_all(&command, (const char *const *)argv);
	environ_init(&env);
	if ((is_linker ? guard_linker(&command, &env, err) : guard_nvcc(&command, &env, err)) < 0)
		return -1;
	/* gcc then prints the linker's command, from which CMake learns which linker it has. */
	if (is_linker && strv_has(&command, "-v")) {
		auto_free char *line = strv_join(&command, " ");

		fprintf(stderr, "%s\n", line);
	}
	return process_become(command.items, &env, err);
}

/* `cudaenv use` has already reported any errors. Arguments that it rejects change nothing here. */
static bool apply_use(const struct roots *roots, enum shell shell, char **words, struct strbuf *code)
{
	scoped(strv) list = {0};
	scoped(selection) selection = {0};
	struct error ignored;

	/* tcsh's alias passes redirections on as arguments. */
	for (; *words && !text_matches(*words, "[<>]*"); words++)
		strv_add(&list, *words);

	auto_free char *text = strv_join(&list, " ");
	bool unset = text_is(text, "--unset");

	if (!unset && selection_resolve(roots, text, &selection, &ignored) < 0)
		return false;
	shell_export(code, shell, "CUDAENV_VERSION", unset ? NULL : selection.spec.text);
	return (unset ? unsetenv("CUDAENV_VERSION") : setenv("CUDAENV_VERSION", selection.spec.text, 1)) == 0;
}

static int run_hook(int argc, char **argv, struct error *err)
{
	scoped(roots) roots = {0};
	scoped(hook) hook = {0};
	enum shell shell;

	if (argc < 4 || !text_matches(argv[1], "hook use enter"))
		return error_of(
			err, ERROR_USAGE,
			"cudaenv-shim is run by the shell code from 'cudaenv init'; do not run it directly");
	if (shell_parse(argv[2], &shell, err) < 0 || roots_init(&roots, NULL, err) < 0)
		return -1;

	bool uses = text_is(argv[1], "use");

	if (uses && !apply_use(&roots, shell, argv + 4, &hook.code))
		return 0;
	hook_step(&hook, &roots, shell, argv[3],
		  uses                        ? HOOK_USE
		  : text_is(argv[1], "enter") ? HOOK_SCRIPT_CD
					      : HOOK_PROMPT);
	vec_each (message, &hook.messages)
		print_message("cudaenv", *message);
	fputs(strbuf_text(&hook.code), stdout);
	return 0;
}

static bool is_idle(const char *shell_name, const char *memo)
{
	scoped(roots) roots = {0};
	scoped(hook) hook = {0};
	struct error ignored;
	enum shell shell;

	if (shell_parse(shell_name, &shell, &ignored) < 0 || roots_init(&roots, NULL, &ignored) < 0)
		return false;
	hook_step(&hook, &roots, shell, memo, HOOK_CHECK);
	return hook.is_idle;
}

static int run(int argc, char **argv, struct error *err)
{
	const char *name = path_name(argv[0]);

	if (text_ends(name, "cudaenv-shim"))
		return run_hook(argc, argv, err);
	if (text_is(name, GUARD_NVCC_NAME) || text_is(name, GUARD_LINKER_NAME))
		return run_guard(argv, err);
	return run_shim(argv, err);
}

int main(int argc, char **argv)
{
	struct error err;

	os_start(&argc, &argv);
	if (argc < 1)
		return 2;
	shim_origin_follow(argv);
	if (argc == 4 && text_ends(argv[0], "cudaenv-shim") && text_is(argv[1], "idle"))
		return !is_idle(argv[2], argv[3]);
	if (run(argc, argv, &err) == 0)
		return 0;
	print_message("cudaenv", err.message);
	if (*err.hint)
		print_message("hint", err.hint);
	return error_exit_status(&err);
}
