/* The variables of a Dockerfile, a shell script or a Makefile, as far as their text gives their values. */
#pragma once

#include "base/strv.h"

#define VARIABLE_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

struct variables {
	struct strv values; /* NAME=VALUE */
	size_t work;        /* past a limit, every variable is treated as unknown */
};

/* NULL if it is not known. */
const char *variables_get(struct variables *variables, const char *name);
/* A NULL value makes it unknown. */
void variables_set(struct variables *variables, const char *name, const char *value);
/* $A, ${A}, $(A), ${A:-DEFAULT}, ${A//./} and ${A%.*}. An unknown variable stays as it is. */
char *variables_expand(struct variables *variables, const char *text);
void variables_clear(struct variables *variables);

/*
 * Replaces ${NAME}, ${localEnv:NAME} and ${localEnv:NAME:DEFAULT} from cudaenv's own environment. Messages
 * quote the result, so only a version, a build's name or a URL is used: any other value could be a secret.
 */
char *variables_expand_environment(const char *text);
