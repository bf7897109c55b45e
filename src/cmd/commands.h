/* The table of commands. Each command is defined in its own file. */
#pragma once

#include "ui/help.h"

extern const struct command add_command, adopt_command, attach_command, complete_command, completions_command,
	current_command, doctor_command, env_command, exec_command, explain_command, gc_command,
	global_command, help_topic_command, info_command, init_command, install_command, libs_command,
	list_command, local_command, lock_command, mirror_command, modulefiles_command, prefix_command,
	probe_command, repair_command, run_in_command, suggest_command, switch_command, uninstall_command,
	upgrade_command, use_command, verify_command, which_command;

extern const struct command_group command_groups[];

/* Finds a command by its name or alias. The error suggests the one that was probably meant. */
must_check int commands_find(const char *name, const struct command **command, struct error *err);
/* Adds the names that users may type. */
void commands_list_names(struct strv *names);
