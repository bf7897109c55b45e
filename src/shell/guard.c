/* Whether the guard is on, and for which prefix. */
#include "shell/guard.h"
#include "base/path.h"
#include "select/caller.h"
#include "shell/refresh.h"
#include "shell/view.h"

#include <ctype.h>
#include <unistd.h>

char *guard_scope(const struct selection *selection)
{
	if (selection->origin == ORIGIN_ARGUMENT || selection->origin == ORIGIN_VARIABLE)
		return xstrdup(GUARD_ANYWHERE);
	return selection_project(selection);
}

bool guard_is_off(void)
{
	return strcasecmp(setting("CUDAENV_GUARD") ?: "", "never") == 0;
}

static bool is_of_project(const struct selection *selection)
{
	return selection->origin == ORIGIN_PIN || selection->origin == ORIGIN_PROJECT;
}

int guard_read_pin(const struct roots *roots, struct selection *pinned, struct error *err)
{
	const char *project = setting(GUARD_VARIABLE);
	int status = selection_choose(roots, NULL, pinned, err);
	auto_free char *back =
		!is_of_project(pinned) && project && path_is_absolute(project) ? getcwd(NULL, 0) : NULL;

	if (back && chdir(project) == 0) {
		selection_clear(pinned);
		status = selection_choose(roots, NULL, pinned, err);
		if (chdir(back) < 0)
			return error_from_errno(err, "cannot return to '%s'", back);
	}
	if (!is_of_project(pinned))
		return 0;
	return status < 0 ? -1 : 1;
}

static bool satisfies(const struct prefix *prefix, const struct selection *pinned)
{
	const struct spec *spec = &pinned->spec;

	if (!prefix->name)
		return false;
	if (pinned->lock.len)
		return lockfile_satisfied(&pinned->lock, &prefix->receipt.plan);
	return text_is(prefix->name, spec->text) ||
	       (spec->kind == SPEC_VERSION && prefix_fits_spec(prefix, spec));
}

void guard_init(struct guard *guard)
{
	guard->view = setting(VIEW_VARIABLE);

	auto_free char *link = guard->view ? path_join(guard->view, "prefix") : NULL;
	scoped(prefix) prefix = {.folder = link ? path_link_target(link) : NULL};
	struct error ignored;

	if (!prefix.folder || receipt_read(prefix.folder, &prefix.receipt, &ignored) < 0)
		return;
	prefix.name = xstrdup(path_name(prefix.folder));
	prefix.path = xstrdup(prefix.receipt.adopted ?: prefix.folder);
	guard->prefix = take(prefix);
}

int guard_check_pin(struct guard *guard, struct error *err)
{
	const char *scope = setting(GUARD_VARIABLE);
	scoped(selection) pinned = {0};
	scoped(roots) roots = {0};

	if (!guard->view || guard_is_off())
		return 0;

	/* A build may run with no HOME. The data directory then counts as empty. */
	if (roots_init(&roots, NULL, err) < 0)
		roots.own = guard->view;

	int has_pin = text_is(scope, GUARD_ANYWHERE) ? 0 : guard_read_pin(&roots, &pinned, err);

	if (has_pin < 0)
		return -1;
	if (has_pin && pinned.spec.kind == SPEC_SYSTEM)
		return 0;
	guard->is_on = has_pin || scope;
	if (has_pin && !satisfies(&guard->prefix, &pinned)) {
		if (selection_find_prefix(&roots, &pinned, err) < 0)
			return -1;
		error_set(err, "%s selects %s, but this build has the environment of %s",
			  selection_origin(&pinned), pinned.prefix.name, guard->prefix.name ?: "no toolkit");
		return error_hint(err,
				  "run the command again in that project's folder, or start it with: "
				  "cudaenv exec %s --",
				  pinned.prefix.name);
	}
	if (guard->is_on && !guard->prefix.name) {
		error_set(err, "the selected CUDA version is not installed");
		return error_suggest(err, "cudaenv install");
	}
	return 0;
}

int guard_advise(const struct guard *guard, const char *path, struct error *err)
{
	const char *name = guard->prefix.name;
	auto_free char *link = roots_system_link();
	scoped(build_folder) build = {0};

	if (caller_find_build(&build)) {
		auto_free char *command = refresh_command(&build, name, guard->view, NULL);

		return error_hint(err, "configure the build folder again, keeping its options: %s", command);
	}
	if (path_below(path, link))
		return error_hint(
			err,
			"the build refers to %s; clean it, and start it with: cudaenv exec --private-link --",
			link);
	return error_hint(err, "make the build use $CUDA_HOME, or configure it again; CUDAENV_GUARD=never "
			       "allows another toolkit");
}

void guard_split_response(struct strv *words, const char *text)
{
	scoped(strbuf) word = {0};
	char quote = '\0';

	for (const char *c = text;; c++) {
		if (!*c || (!quote && isspace((unsigned char)*c))) {
			if (word.len)
				strv_add_owned(words, strbuf_detach(&word));
			if (!*c)
				return;
		} else if (*c == quote) {
			quote = '\0';
		} else if (!quote && (*c == '"' || *c == '\'')) {
			quote = *c;
		} else {
			c += *c == '\\' && c[1];
			strbuf_add(&word, c, 1);
		}
	}
}

void guard_clear(struct guard *guard)
{
	prefix_clear(&guard->prefix);
}
