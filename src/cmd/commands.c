#include "cmd/commands.h"
#include "base/text.h"

#define COMMANDS(...) ((const struct command *const[]){__VA_ARGS__, NULL})

const struct command_group command_groups[] = {
	{"Install", COMMANDS(&install_command, &add_command, &upgrade_command, &uninstall_command,
			     &adopt_command, &list_command, &info_command)},
	{"Select", COMMANDS(&use_command, &local_command, &global_command, &switch_command, &current_command,
			    &prefix_command, &which_command, &env_command, &exec_command, &run_in_command,
			    &attach_command, &init_command, &completions_command)},
	{"Check",
	 COMMANDS(&verify_command, &doctor_command, &suggest_command, &explain_command, &libs_command)},
	{"Share and maintain", COMMANDS(&lock_command, &mirror_command, &modulefiles_command, &repair_command,
					&gc_command, &help_topic_command)},
	{"", COMMANDS(&complete_command, &probe_command)},
	{0},
};

void commands_list_names(struct strv *names)
{
	for (const struct command_group *group = command_groups; group->title && *group->title; group++)
		for (const struct command *const *command = group->commands; *command; command++)
			strv_add(names, (*command)->name);
}

int commands_find(const char *name, const struct command **command, struct error *err)
{
	static const char *const habits[][2] = {{"rm delete", "uninstall"}, {"search", "list --remote"},
						{"shell activate", "use"},  {"deactivate", "use --unset"},
						{"clean prune", "gc"},      {"rehash", "repair"},
						{"version", "current"},     {"update", "upgrade"}};
	scoped(strv) names = {0};

	for (const struct command_group *group = command_groups; group->title; group++)
		for (const struct command *const *each = group->commands; *each; each++)
			if (text_is(name, (*each)->name) || text_is(name, (*each)->alias)) {
				*command = *each;
				return 0;
			}
	commands_list_names(&names);

	const char *meant = text_nearest(name, &names);

	for (size_t i = 0; i < COUNT(habits); i++)
		if (text_matches(name, habits[i][0]))
			meant = habits[i][1];
	error_of(err, ERROR_USAGE, "unknown command '%s'", name);
	return meant ? error_hint(err, "did you mean 'cudaenv %s'?", meant)
		     : error_hint(err, "'cudaenv --help' lists the commands");
}
