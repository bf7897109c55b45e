#include "base/environ.h"

#include <unistd.h>

void environ_init(struct strv *env)
{
	strv_add_all(env, (const char *const *)environ);
}

struct strv environ_borrow(void)
{
	struct strv env = {environ};

	while (env.items && env.items[env.len])
		env.len++;
	return env;
}

static char **find(const struct strv *env, const char *name)
{
	size_t len = strlen(name);
	char *const *end = env->len ? env->items + env->len : NULL;
	int first = *name & ~0x20, second = len > 1 ? name[1] & ~0x20 : '=' & ~0x20;

	/* Two letters, in either case, rule out most entries with no call. */
	for (char **entry = env->items; end && entry < end; entry++)
		if ((**entry & ~0x20) == first && first && ((*entry)[1] & ~0x20) == second &&
		    os_compare_variables(*entry, name, len) == 0 && (*entry)[len] == '=')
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
