#include "base/environ.h"
#include "base/file.h"
#include "cmd/commands.h"
#include "select/selection.h"
#include "select/use_note.h"
#include "shell/activation.h"
#include "shell/refusal.h"
#include "shell/shell.h"
#include "ui/json.h"

#include <fcntl.h>

static int append_to(const char *variable, const struct strbuf *text, struct error *err)
{
	const char *path = setting(variable);
	auto_fd int fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);

	if (fd < 0)
		return error_from_errno(err, "cannot write %s, '%s'", variable, path);
	return fd_write(fd, text->data, text->len, path, err) < 0 ? -1 : fd_close(&fd, path, err);
}

/* GitHub's files can set a variable but not unset one, and for PATH they take only the new entries. */
static int export_to_github(const struct activation *activation, const struct strv *changed,
			    const struct strv *env, struct error *err)
{
	scoped(strbuf) variables = {0};
	scoped(strbuf) folders = {0};

	if (!setting("GITHUB_ENV") || !setting("GITHUB_PATH"))
		return error_set(err, "GITHUB_ENV and GITHUB_PATH are not both set; '--shell github' only "
				      "works in a GitHub Actions step");
	vec_each (name, changed) {
		const char *value = environ_get(env, *name) ?: "";

		if (text_is(*name, "PATH"))
			continue;
		if (strpbrk(value, "\r\n"))
			return error_set(err,
					 "%s contains a line break, which GITHUB_ENV would read as the start "
					 "of another variable",
					 *name);
		strbuf_printf(&variables, "%s=%s\n", *name, value);
	}
	vec_each (assignment, activation)
		if (text_is(assignment->name, "PATH"))
			strbuf_printf(&folders, "%s\n", assignment->value);
	return append_to("GITHUB_ENV", &variables, err) < 0 ? -1 : append_to("GITHUB_PATH", &folders, err);
}

static void print_changes(const struct call *call, enum shell shell, const struct strv *changed,
			  const struct strv *env)
{
	json_auto_t *json = json_object();
	scoped(strbuf) code = {0};

	vec_each (name, changed) {
		json_object_set_new(json, *name, json_of_text(environ_get(env, *name)));
		shell_export(&code, shell, *name, environ_get(env, *name));
	}
	if (call_flag(call, "json"))
		json_emit(take(json));
	else
		fputs(strbuf_text(&code), stdout);
}

/* `eval` ignores our exit status. So the code itself fails, and leaves an nvcc that refuses to compile. */
static void print_refusal(const struct call *call, enum shell shell, const struct selection *selection)
{
	scoped(activation) refusal = {0};
	scoped(strv) env = {0};
	scoped(strv) changed = {0};

	if (call_flag(call, "json") || shell == SHELL_CMD)
		return;
	environ_init(&env);
	/* This tells the placeholder nvcc (shell/refusal.h) which version is missing. */
	if (selection->origin == ORIGIN_ARGUMENT && *selection->spec.text)
		environ_set(&env, "CUDAENV_VERSION", selection->spec.text);
	if (*selection->spec.text || selection->file) {
		refusal_add_for_all(&refusal, selection);
		activation_apply(&refusal, &env);
	}
	shell_list_changes(&changed, &env);
	print_changes(call, shell, &changed, &env);
	puts(shell == SHELL_POWERSHELL ? "throw 'cudaenv env failed'" : "false;");
}

static int run(struct call *call, struct error *err)
{
	const char *shell_name = call_value(call, "shell") ?: shell_idioms.usual;
	bool for_github = text_is(shell_name, "github");
	scoped(selection) selection = {0};
	scoped(activation) activation = {.reporter = call->reporter};
	scoped(strv) env = {0};
	scoped(strv) changed = {0};
	enum shell shell = SHELL_SH;

	if (call_exclude(call, "json", "shell", err) < 0 ||
	    (!for_github && shell_parse(shell_name, &shell, err) < 0))
		return -1;
	if (selection_resolve(&call->roots, call_word(call), &selection, err) < 0 ||
	    activation_init_selected(&activation, &selection, err) < 0) {
		if (!for_github)
			print_refusal(call, shell, &selection);
		return -1;
	}
	use_note_write(&call->roots, &selection);
	environ_init(&env);
	activation_apply(&activation, &env);
	/* Otherwise the prompt hook and the shims would go back to the pin. */
	if (call_word(call))
		environ_set(&env, "CUDAENV_VERSION", selection_name(&selection));
	/*
	 * Print everything that the version sets, not only what differs here: the output may be meant for
	 * another shell.
	 */
	vec_each (assignment, &activation)
		strv_add_unique(&changed, assignment->name);
	shell_list_changes(&changed, &env);
	if (for_github)
		return export_to_github(&activation, &changed, &env, err);
	print_changes(call, shell, &changed, &env);
	return 0;
}

const struct command env_command = {
	.name = "env",
	.arguments = "[SPEC]",
	.summary = "print a version's environment as shell code",
	.examples = "eval \"$(cudaenv env 12.4)\"\nenv --shell fish | source\nenv --shell github",
	.options = OPTIONS({"shell", "SHELL", "sh, fish, tcsh, powershell, cmd or github",
			    "sh bash zsh fish tcsh powershell cmd github"},
			   OPTION_JSON),
	.max_words = 1,
	.completion = COMPLETE_PREFIXES,
	.run = run,
};
