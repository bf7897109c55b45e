#include "ui/help.h"
#include "base/text.h"
#include "shell/shell.h"
#include "ui/synonym.h"

enum {
	OPTION_WIDTH = 24
};

#define EVERYDAY_COMMANDS "install list use local run add uninstall doctor"

static void print_heading(FILE *out)
{
	fputs("cudaenv installs CUDA toolkits without root access and switches among them.\n\n"
	      "usage: cudaenv COMMAND [ARGUMENT...]\n",
	      out);
}

static void print_summary(FILE *out, const struct command *command)
{
	fprintf(out, "  %-12s %s\n", command->name, command->summary);
}

static void print_first_steps(FILE *out)
{
	fprintf(out,
		"\nTo begin:\n"
		"  cudaenv install 12.4 --cudnn 9\n"
		"  %s\n"
		"  cudaenv use 12.4\n\n",
		shell_idioms.init);
}

void help_everyday(FILE *out, const struct command_group *groups)
{
	scoped(strv) names = {0};

	print_heading(out);
	fputs("\nEveryday commands:\n", out);
	strv_split(&names, EVERYDAY_COMMANDS, " ");
	vec_each (name, &names)
		for (const struct command_group *group = groups; group->title; group++)
			for (const struct command *const *command = group->commands; *command; command++)
				if (text_is((*command)->name, *name))
					print_summary(out, *command);
	print_first_steps(out);
	fputs("'cudaenv --help' lists all commands.\n", out);
}

void help_overview(FILE *out, const struct command_group *groups)
{
	print_heading(out);
	for (const struct command_group *group = groups; group->title && *group->title; group++) {
		fprintf(out, "\n%s:\n", group->title);
		for (const struct command *const *command = group->commands; *command; command++)
			print_summary(out, *command);
	}
	print_first_steps(out);
	fputs("'cudaenv COMMAND --help' shows a command's options; 'man cudaenv' has the rest.\n", out);
}

void help_command(const struct command *command)
{
	scoped(strv) examples = {0};

	printf("usage: cudaenv %s%s%s%s\n\n%c%s.\n", command->name, command->options ? " [OPTION...]" : "",
	       command->arguments ? " " : "", command->arguments ?: "", command->summary[0] - 'a' + 'A',
	       command->summary + 1);
	if (command->alias)
		printf("Also called '%s'.\n", command->alias);
	for (const struct synonym *synonym = synonyms; synonym->name; synonym++)
		if (text_is(synonym->command, command->name))
			printf("'cudaenv %s' is the same as 'cudaenv %s%s%s'.\n", synonym->name,
			       command->name, synonym->option ? " " : "", synonym->option ?: "");
	if (command->options)
		puts("\nOptions:");
	for (const struct option_spec *option = command->options; option && option->name; option++) {
		auto_free char *form = xasprintf("--%s %s", option->name, option->value ?: "");

		printf("  %-*s %s\n", OPTION_WIDTH, form, option->help);
	}
	puts("\nExamples:");
	strv_split(&examples, command->examples, "\n");
	vec_each (example, &examples)
		printf("  %s%s\n", strstr(*example, "cudaenv ") ? "" : "cudaenv ", *example);
}
