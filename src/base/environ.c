#include "base/environ.h"

#include <unistd.h>

void environ_init(struct strv *env)
{
	strv_add_all(env, (const char *const *)environ);
}

static char **find(const struct strv *env, const char *name)
{
	size_t len = strlen(name);

	vec_each (entry, env)
		if (((**entry ^ *name) & ~0x20) == 0 && os_compare_variables(*entry, name, len) == 0 &&
		    (*entry)[len] == '=')
			return entry;
	return NULL;
}

const char *environ_get(const struct strv *env, const char *name)
{
	char **entry = find(env, name);

	return entry ? *entry + strlen(name) + 1 : NULL;
}

void environ_set(struct strv *env, const char *name, const char *value)
{
	char *fresh = value ? xmalloc(strlen(name) + strlen(value) + 2) : NULL;

	/* First, since `value` may point into the old entry. Without printf, whose cost shows in `exec`. */
	if (fresh)
		stpcpy(stpcpy(stpcpy(fresh, name), "="), value);
	for (char **old; (old = find(env, name));)
		strv_remove_at(env, (size_t)(old - env->items));
	if (fresh)
		strv_add_owned(env, fresh);
}
