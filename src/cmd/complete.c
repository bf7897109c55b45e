/* The hidden command behind every shell's completion, so that the scripts contain no option names. */
#include "base/data.h"
#include "cmd/commands.h"
#include "select/prefix.h"
#include "ui/synonym.h"

static void add_installed(const struct call *call, struct strv *candidates)
{
	scoped(prefixes) prefixes = {0};
	struct error ignored;

	if (prefixes_list_all(&call->roots, &prefixes, call->reporter, &ignored) < 0)
		return;
	vec_each (prefix, &prefixes)
		strv_add_unique(candidates, prefix->name);
	strv_add(candidates, "system");
}

static void add_releases(struct strv *candidates)
{
	scoped(table) toolkits = {0};

	table_load(&toolkits, "toolkits.tsv");
	vec_each (row, &toolkits)
		strv_add(candidates, row->items[0]);
	strv_split(candidates, "auto latest", " ");
}

static void add_for_command(const struct call *call, const struct command *command, const char *previous,
			    const char *word, struct strv *candidates)
{
	for (const struct option_spec *option = command->options; option && option->name; option++)
		if (option->value && text_is(text_after(previous, "--"), option->name)) {
			strv_split(candidates, option->choices, " ");
			return;
		}
	if (*word == '-') {
		for (const struct option_spec *option = command->options; option && option->name; option++)
			strv_add_owned(candidates, xasprintf("--%s", option->name));
		strv_add(candidates, "--help");
	} else if (command->completion == COMPLETE_PREFIXES) {
		add_installed(call, candidates);
	} else if (command->completion == COMPLETE_RELEASES) {
		add_releases(candidates);
	} else if (command->completion == COMPLETE_SHELLS) {
		strv_split(candidates, "bash zsh fish sh tcsh powershell", " ");
	} else if (command->completion == COMPLETE_COMMANDS) {
		commands_list_names(candidates);
	}
}

/* The arguments of the command that `run` or `exec` starts are left to the shell's own completion. */
static bool is_in_other_command(const struct command *command, const struct strv *words)
{
	scoped(call) call = {command};
	struct error ignored;

	return strv_has(words, "--") ||
	       (command->runs_another && call_parse(&call, (int)words->len, words->items, &ignored) == 0 &&
		call.rest && *call.rest);
}

/* The last word is the one being typed. */
static int run(struct call *call, struct error *err)
{
	scoped(strv) words = {0};
	scoped(strv) candidates = {0};
	const struct command *command;

	strv_add_all(&words, (const char *const *)call->rest);

	auto_free char *word = xstrdup(words.items[words.len - 1]);

	strv_remove_at(&words, words.len - 1);
	synonym_expand(&words);
	if (!words.len)
		commands_list_names(&candidates);
	else if (commands_find(words.items[0], &command, err) == 0 && !is_in_other_command(command, &words))
		add_for_command(call, command, words.items[words.len - 1], word, &candidates);
	vec_each (candidate, &candidates)
		if (text_after(*candidate, word) && !text_has_control(*candidate))
			puts(*candidate);
	return 0;
}

const struct command complete_command = {
	.name = "__complete", .summary = "complete a word", .runs_another = true, .run = run};
