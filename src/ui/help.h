/* --help, from the commands' descriptions. */
#pragma once

#include "ui/command.h"

struct command_group {
	const char *title; /* NULL ends a list; "" hides the group */
	const struct command *const *commands;
};

/* The short list that `cudaenv` alone prints. */
void help_everyday(FILE *out, const struct command_group *groups);
/* Every command, for --help. */
void help_overview(FILE *out, const struct command_group *groups);
void help_command(const struct command *command);
