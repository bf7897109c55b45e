#include "cmd/commands.h"
#include "ui/synonym.h"

static int run(struct call *call, struct error *err)
{
	const struct command *command;

	synonym_expand(&call->words);
	if (!call_word(call))
		help_overview(stdout, command_groups);
	else if (commands_find(call_word(call), &command, err) == 0)
		help_command(command);
	else
		return -1;
	return 0;
}

const struct command help_topic_command = {
	.name = "help",
	.arguments = "[COMMAND]",
	.summary = "show the commands, or one command's options",
	.examples = "help install",
	.max_words = 1,
	.completion = COMPLETE_COMMANDS,
	.needs_no_root = true,
	.run = run,
};
