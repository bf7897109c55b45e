#include "shell/activation.h"
#include "base/environ.h"
#include "base/path.h"
#include "shell/guard.h"
#include "shell/view.h"

void activation_add(struct activation *activation, const char *name, char *value, bool is_list)
{
	if (OS_IS_WINDOWS)
		text_replace(&value, os_spelling(value));
	*vec_push(activation) = (struct assignment){xstrdup(name), value, is_list};
}

void activation_add_view(struct activation *activation, const char *view)
{
	/* Unlike CPATH, these two rank below the build's own -isystem, and give no warnings for CUDA's
	 * headers. */
	activation_add(activation, "C_INCLUDE_PATH", path_join(view, "include"), true);
	activation_add(activation, "CPLUS_INCLUDE_PATH", path_join(view, "include"), true);
	activation_add(activation, "LIBRARY_PATH", path_join(view, "lib"), true);
	activation_add(activation, "COMPILER_PATH", path_join(view, "libexec"), true);
	activation_add(activation, VIEW_VARIABLE, xstrdup(view), false);
	if (!activation->guarded || guard_is_off())
		return;
	activation_add(activation, "C_INCLUDE_PATH", path_join(view, "guard"), true);
	activation_add(activation, "CPLUS_INCLUDE_PATH", path_join(view, "guard"), true);
	activation_add(activation, GUARD_VARIABLE, xstrdup(activation->guarded), false);
	activation_add(activation, GUARD_FLAGS_VARIABLE, xstrdup(GUARD_FLAGS), true);
}

int activation_init_selected(struct activation *activation, const struct selection *selection,
			     struct error *err)
{
	text_replace(&activation->guarded, guard_scope(selection));
	return activation_init(activation, &selection->prefix, err);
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
	free(activation->guarded);
	free(take(*activation).items);
}

void activation_undone_environment(struct strv *env)
{
	environ_init(env);
	activation_apply(&(struct activation){0}, env);
}

int activation_environment(const struct prefix *prefix, struct strv *env, struct error *err)
{
	scoped(activation) activation = {.guarded = xstrdup(GUARD_ANYWHERE)};

	if (activation_init(&activation, prefix, err) < 0)
		return -1;
	environ_init(env);
	activation_apply(&activation, env);
	return 0;
}
