#include "shell/activation.h"
#include "base/environ.h"
#include "base/path.h"

void activation_add(struct activation *activation, const char *name, char *value, bool is_list)
{
	*vec_push(activation) = (struct assignment){xstrdup(name), os_spelling(value), is_list};
	free(value);
}

void activation_add_libraries(struct activation *activation, const struct plan *plan, const char *path)
{
	library_each (i) {
		scoped(strv) words = {0};

		strv_split(&words, plan->libraries[i].count ? library_table[i].variables : NULL, " ");
		vec_each (word, &words) {
			char *folder = strchr(*word, '=');

			if (folder)
				*folder++ = '\0';
			activation_add(activation, *word, folder ? path_join(path, folder) : xstrdup(path),
				       false);
		}
	}
}

const char *activation_value(const struct activation *activation, const char *name)
{
	const char *value = NULL;

	vec_each (assignment, activation)
		if (text_is(assignment->name, name))
			value = assignment->value;
	return value;
}

void activation_clear(struct activation *activation)
{
	vec_each (assignment, activation) {
		free(assignment->name);
		free(assignment->value);
	}
	free(activation->library_note);
	free(take(*activation).items);
}

void activation_undone_environment(struct strv *env)
{
	environ_init(env);
	activation_apply(&(struct activation){0}, env);
}

int activation_environment(const struct prefix *prefix, struct strv *env, struct error *err)
{
	scoped(activation) activation = {0};

	if (activation_init(&activation, prefix, err) < 0)
		return -1;
	environ_init(env);
	activation_apply(&activation, env);
	return 0;
}
