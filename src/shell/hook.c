#include "shell/hook.h"
#include "base/environ.h"
#include "base/path.h"
#include "select/program.h"
#include "select/selection.h"
#include "select/use_note.h"
#include "shell/guard.h"
#include "shell/refusal.h"

/* The memo is "HASH:NAME=ENTRY:NAME=ENTRY...". Its separator is PATH's, which no entry holds. */

/*
 * The hook does not change a CUDA_HOME that conda or a module has set, because it could not restore the
 * user's old value.
 */
static char *note_other_home(const struct activation *wanted, const struct strv *env, const char *name,
			     enum shell shell)
{
	const char *ours = activation_value(wanted, "CUDA_HOME"), *home = environ_get(env, "CUDA_HOME");

	if (!ours || !home || text_is(ours, home) || !activation_is_applied(wanted, env))
		return NULL;
	return xasprintf("%s is selected, but CUDA_HOME has since been set to %s; %s restores it", name, home,
			 shell == SHELL_POWERSHELL
				 ? "cudaenv env --shell powershell | Out-String | Invoke-Expression"
				 : "eval \"$(cudaenv env)\"");
}

/* Activating conda's cuda-nvcc sets compiler flags, which reordering PATH cannot undo. */
static char *note_conda_flags(const struct prefix *prefix)
{
	const char *conda = setting("CONDA_PREFIX"), *flags = setting("CXXFLAGS");
	auto_free char *headers = prefix->name && conda && flags ? xasprintf("-I%s/targets/", conda) : NULL;

	if (!headers || !strstr(flags, headers) || path_same(conda, prefix->path))
		return NULL;
	return xasprintf("%s is selected, but the conda environment %s has put its own CUDA in CXXFLAGS and "
			 "LDFLAGS, and its compiler in NVCC_PREPEND_FLAGS; run 'conda deactivate' or "
			 "'cudaenv use system' before you build",
			 prefix->name, conda);
}

/*
 * A selection that fails never falls through to another version: it selects a placeholder nvcc that prints
 * the error.
 */
static char *find_wanted(const struct roots *roots, const struct strv *env, enum shell shell, bool afresh,
			 struct selection *selection, struct activation *wanted)
{
	struct error err;

	if (selection_resolve(roots, NULL, selection, &err) < 0 ||
	    activation_init_selected(wanted, selection, &err) < 0)
		return xasprintf(
			"%s%s%s%s", err.message, *err.hint ? "; " : "", err.hint,
			refusal_add_for_all(wanted, selection) ? "" : "; until then, nvcc is the system's");
	return (afresh ? NULL : note_other_home(wanted, env, selection_name(selection), shell))
		       ?: note_conda_flags(&selection->prefix) ?: selection_override_note(roots, selection);
}

/*
 * conda and modules put their own nvcc before ours. Only the order changes, so that deactivating them still
 * works.
 */
static char *overtake_other_nvcc(const struct activation *wanted, struct strv *env)
{
	const char *ours = activation_value(wanted, "PATH");
	auto_free char *other = ours ? program_find_other_nvcc(environ_get(env, "PATH"), ours) : NULL;

	if (!other || !path_holds(ours, "nvcc" OS_EXE))
		return NULL;
	activation_drop_entry(env, "PATH", ours);

	auto_free char *path = xasprintf("%s" OS_LIST "%s", ours, environ_get(env, "PATH"));

	environ_set(env, "PATH", path);
	return xasprintf("%s came before the selected nvcc on PATH, and now comes after it; 'cudaenv use "
			 "system' makes it the one that runs",
			 other);
}

/* `line` is "NAME=ENTRY". */
static bool is_wanted(const struct activation *wanted, const char *line, size_t name_len)
{
	vec_each (assignment, wanted)
		if (*assignment->name == *line && strncmp(assignment->name, line, name_len) == 0 &&
		    !assignment->name[name_len] && line[name_len] &&
		    text_is(assignment->value, line + name_len + 1))
			return true;
	return false;
}

/* Returns whether there were any. */
static bool drop_stale_entries(const struct strv *memo, const struct activation *wanted, struct strv *env)
{
	bool dropped = false;

	for (size_t i = 1; i < memo->len; i++) {
		const char *line = memo->items[i], *sign = strchr(line, '=');

		if (!sign || is_wanted(wanted, line, (size_t)(sign - line)))
			continue;

		auto_free char *name = xstrndup(line, (size_t)(sign - line));

		dropped |= activation_drop_entry(env, name, sign + 1);
	}
	return dropped;
}

/* An entry that the user had there already is theirs, and is never dropped as stale. */
static void remember_entries(struct strv *memo, const struct activation *wanted, const struct strv *env)
{
	vec_each (assignment, wanted) {
		auto_free char *line = xasprintf("%s=%s", assignment->name, assignment->value);
		scoped(strv) entries = {0};

		strv_split(&entries, environ_get(env, assignment->name), OS_LIST);
		if (assignment->is_list && !text_is(assignment->name, GUARD_FLAGS_VARIABLE) &&
		    !strv_has(&entries, assignment->value))
			strv_add_unique(memo, line);
	}
}

static void save_memo(struct strbuf *code, enum shell shell, const char *memo)
{
	strbuf_puts(code, shell == SHELL_FISH         ? "set -g " HOOK_MEMO " "
			  : shell == SHELL_TCSH       ? "set " HOOK_MEMO " = "
			  : shell == SHELL_POWERSHELL ? "$global:" HOOK_MEMO " = "
						      : HOOK_MEMO "=");
	shell_quote(code, shell, memo);
	strbuf_puts(code, ";\n");
}

static void export_changes(struct strbuf *code, enum shell shell, const struct strv *env)
{
	scoped(strv) names = {0};

	shell_list_changes(&names, env);
	vec_each (name, &names)
		shell_export(code, shell, *name, environ_get(env, *name));
}

/* For an activation that is applied already. Returns whether `env` has changed. */
static bool tidy(struct hook *hook, const struct activation *wanted, const struct strv *memo,
		 struct strv *env)
{
	const char *ours = activation_value(wanted, "PATH");
	bool has_stale = false;

	for (size_t i = 1; i < memo->len; i++)
		has_stale |= !is_wanted(wanted, memo->items[i], strcspn(memo->items[i], "="));
	/* Most prompts need no copy of the environment. */
	if (!has_stale && (!ours || text_after(text_after(setting("PATH") ?: "", ours) ?: "", OS_LIST)))
		return false;
	environ_init(env);

	bool dropped = drop_stale_entries(memo, wanted, env);
	char *note = overtake_other_nvcc(wanted, env);

	if (note)
		strv_add_owned(&hook->messages, note);
	return dropped || note;
}

static void switch_to(const struct activation *wanted, struct strv *remembered, struct strv *env)
{
	activation_undone_environment(env);
	drop_stale_entries(remembered, &(struct activation){0}, env);
	remember_entries(remembered, wanted, env);
	activation_apply(wanted, env);
}

static void add_message(struct reporter *reporter, const char *text)
{
	strv_add(&((struct hook *)reporter)->messages, text);
}

void hook_step(struct hook *hook, const struct roots *roots, enum shell shell, const char *memo,
	       enum hook_cause cause)
{
	scoped(selection) selection = {0};
	scoped(activation) wanted = {.reporter = &hook->reporter};
	const struct strv own = environ_borrow();
	scoped(strv) env = {0};
	scoped(strv) remembered = {0};
	bool afresh = cause == HOOK_USE || !*memo;

	hook->reporter.note = add_message;

	auto_free char *message = find_wanted(roots, &own, shell, afresh, &selection, &wanted);
	char message_hash[9];

	if (cause == HOOK_SCRIPT_CD && !wanted.guarded)
		return;
	snprintf(message_hash, sizeof(message_hash), "%x", shell_hash(0, message));
	strv_fields(&remembered, memo, OS_LIST);

	bool is_new_message = !text_is(remembered.items[0], message_hash);
	bool switches = afresh || !activation_is_applied(&wanted, &own);

	if (cause == HOOK_CHECK) {
		hook->is_idle = !switches && !is_new_message && !tidy(hook, &wanted, &remembered, &env);
		return;
	}
	if (message && is_new_message)
		strv_add(&hook->messages, message);
	text_replace(&remembered.items[0], xstrdup(message_hash));
	if (switches) {
		switch_to(&wanted, &remembered, &env);
		if (wanted.prefix)
			use_note_write(roots, &selection);
	}
	if (switches || tidy(hook, &wanted, &remembered, &env))
		export_changes(&hook->code, shell, &env);

	auto_free char *new_memo = switches || is_new_message ? strv_join(&remembered, OS_LIST) : NULL;

	if (new_memo && !text_is(new_memo, memo) && shell != SHELL_CMD)
		save_memo(&hook->code, shell, new_memo);
}

void hook_clear(struct hook *hook)
{
	strbuf_clear(&hook->code);
	strv_clear(&hook->messages);
}
