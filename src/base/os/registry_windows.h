/* Reading and writing string values of any length in the registry. */
#pragma once

#include "base/error.h"

#define REGISTRY_USER_VARIABLES "Environment"

struct registry_text {
	char *text;   /* NULL if there is no such value */
	bool expands; /* %NAME% in it stands for a variable */
};

/* `key` is below HKEY_CURRENT_USER. A value that exists but is not a string is an error. */
must_check int registry_read(const char *key, const char *name, struct registry_text *value,
			     struct error *err);
/* A value with no text is deleted. */
must_check int registry_write(const char *key, const char *name, struct registry_text value,
			      struct error *err);
void registry_text_clear(struct registry_text *value);
/* The PATH of the whole machine, which Windows puts before the user's; NULL if there is none. */
char *registry_machine_path(void);
/* Tells Explorer that the user's variables have changed, for the programs that it starts from now on. */
void registry_announce(void);
