/* A process environment as a value: a list of "NAME=value". */
#pragma once

#include "base/strv.h"

void environ_init(struct strv *env);
/* This process's environment itself, which must not be changed or cleared. It saves the copy. */
struct strv environ_borrow(void);
/* NULL if the variable is unset. */
const char *environ_get(const struct strv *env, const char *name);
/* NULL unsets. */
void environ_set(struct strv *env, const char *name, const char *value);
