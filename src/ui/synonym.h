/* The names that users of pyenv, nvm and uv type for our commands. */
#pragma once

#include "base/strv.h"

struct synonym {
	const char *name; /* NULL ends the list */
	const char *command;
	const char *option; /* may be NULL */
};

extern const struct synonym synonyms[];

/* If the first word is a synonym, replaces it by the command and its option. */
void synonym_expand(struct strv *words);
