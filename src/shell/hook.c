#include "shell/hook.h"
#include "base/environ.h"
#include "base/path.h"
#include "select/program.h"
#include "select/selection.h"
#include "shell/refusal.h"

/* The memo is "DIGEST:NAME=ENTRY:NAME=ENTRY...". Its separator is PATH's, which no entry holds. */

static char *digest(const char *message)
{
	uint32_t hash = 2166136261U;

	for (const char *c = message ?: ""; *c; c++)
		hash = (hash ^ (unsigned char)*c) * 16777619U;
	return xasprintf("%x", hash);
}

/* Applying an activation again would take a value that conda or a module has set for the user's old one. */
static char *note_other_home(const struct activation *wanted, const struct strv *env, const char *name,
			     enum shell shell)
{
	const char *ours = activation_value(wanted, "CUDA_HOME"), *home = environ_get(env, "CUDA_HOME");

	if (!ours || !home || text_is(ours, home) || !activation_is_applied(wanted, env))
		return NULL;
	return xasprintf("%s is selected, but CUDA_HOME has since been set to %s; "
			 "%s puts it back",
			 name, home,
			 shell == SHELL_POWERSHELL
				 ? "cudaenv env --shell powershell | Out-String | Invoke-Expression"
				 : "eval \"$(cudaenv env)\"");
}

/* The activation of conda's cuda-nvcc sets flags that no order of PATH undoes. */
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

/* A selection that fails never falls through to another version: it selects an nvcc that refuses. */
static char *find_wanted(const struct roots *roots, const struct strv *env, enum shell shell, bool afresh,
			 struct activation *wanted)
{
	scoped(selection) selection = {0};
	struct error err;

	if (selection_resolve(roots, NULL, &selection, &err) < 0 ||
	    activation_init(wanted, &selection.prefix, &err) < 0)
		return xasprintf("%s%s%s%s", err.message, *err.hint ? "; " : "", err.hint,
				 refusal_add_for_all(wanted) ? "" : "; until then, nvcc is the system's");
	return (afresh ? NULL : note_other_home(wanted, env, selection_name(&selection), shell))
		       ?: note_conda_flags(&selection.prefix) ?: selection_override_note(roots, &selection);
}

/* conda and modules put their own nvcc before ours. Only the order changes, so that their undoing still
 * works. */
static char *overtake_other_nvcc(const struct activation *wanted, struct strv *env)
{
	const char *ours = activation_value(wanted, "PATH");
	auto_free char *other = ours ? program_find_other_nvcc(environ_get(env, "PATH"), ours) : NULL;

	if (!other || !path_holds(ours, "nvcc" OS_EXE))
		return NULL;
	activation_drop_entry(env, "PATH", ours);

	auto_free char *path = xasprintf("%s" OS_LIST "%s", ours, environ_get(env, "PATH"));

	environ_set(env, "PATH", path);
	return xasprintf("%s came before the selected nvcc on PATH, and now comes after it; "
			 "'cudaenv use system' lets it through",
			 other);
}

static bool is_wanted(const struct activation *wanted, const char *name, const char *entry)
{
	vec_each (assignment, wanted)
		if (text_is(assignment->name, name) && text_is(assignment->value, entry))
			return true;
	return false;
}

/* Returns whether there were any. */
static bool drop_stale_entries(const struct strv *memo, const struct activation *wanted, struct strv *env)
{
	bool dropped = false;

	for (size_t i = 1; i < memo->len; i++) {
		auto_free char *name = xstrdup(memo->items[i]);
		char *entry = strchr(name, '=');

		if (!entry)
			continue;
		*entry++ = '\0';
		if (!is_wanted(wanted, name, entry))
			dropped |= activation_drop_entry(env, name, entry);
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
		if (assignment->is_list && !strv_has(&entries, assignment->value))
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

/* Returns whether `env` may have changed. */
static bool follow(struct hook *hook, const struct activation *wanted, bool afresh, struct strv *remembered,
		   struct strv *env)
{
	if (afresh || !activation_is_applied(wanted, env)) {
		activation_apply(&(struct activation){0}, env);
		drop_stale_entries(remembered, &(struct activation){0}, env);
		remember_entries(remembered, wanted, env);
		activation_apply(wanted, env);
		return true;
	}

	bool dropped = drop_stale_entries(remembered, wanted, env);
	char *note = overtake_other_nvcc(wanted, env);

	if (note)
		strv_add_owned(&hook->messages, note);
	return dropped || note;
}

void hook_step(struct hook *hook, const struct roots *roots, enum shell shell, const char *memo,
	       bool to_front)
{
	scoped(activation) wanted = {0};
	scoped(strv) env = {0};
	scoped(strv) remembered = {0};
	bool afresh = to_front || !*memo;

	environ_init(&env);

	auto_free char *message = find_wanted(roots, &env, shell, afresh, &wanted);
	char *message_digest = digest(message);

	strv_fields(&remembered, memo, OS_LIST);
	if (message && !text_is(remembered.items[0], message_digest))
		strv_add(&hook->messages, message);
	text_replace(&remembered.items[0], message_digest);
	if (follow(hook, &wanted, afresh, &remembered, &env))
		export_changes(&hook->code, shell, &env);

	auto_free char *new_memo = strv_join(&remembered, OS_LIST);

	if (!text_is(new_memo, memo) && shell != SHELL_CMD)
		save_memo(&hook->code, shell, new_memo);
}

void hook_clear(struct hook *hook)
{
	strbuf_clear(&hook->code);
	strv_clear(&hook->messages);
}
