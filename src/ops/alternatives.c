#include "ops/alternatives.h"
#include "base/environ.h"
#include "base/path.h"
#include "base/process.h"
#include "base/text.h"

static int run(struct process *process, const char *const *arguments, struct error *err)
{
	scoped(strv) argv = {0};
	scoped(strv) env = {0};

	strv_add_owned(&argv, path_find("update-alternatives") ?: xstrdup("/usr/sbin/update-alternatives"));
	strv_add_all(&argv, arguments);
	environ_init(&env);
	environ_set(&env, "LC_ALL", "C");
	process->env = &env;

	int result = process_check(process, (const char *const *)argv.items, err);

	process->env = NULL;
	return result;
}

static int run_quietly(const char *const *arguments, struct error *err)
{
	scoped(process) process = {0};

	return run(&process, arguments, err);
}

int alternatives_inspect(const char *link, struct alternatives *found, struct error *err)
{
	auto_free char *hop = path_link_target(link);
	auto_free char *value = hop && *hop == '/' ? path_link_target(hop) : NULL;
	scoped(process) display = {.errors_apart = true};

	if (!value)
		return 0;

	auto_free char *claim = xasprintf("link %s is %s\n", path_name(hop), link);
	bool in_its_folder = text_matches(hop, "*/alternatives/*");

	if (run(&display, ARGV("--display", path_name(hop)), err) < 0)
		return err->kind == ERROR_INTERRUPTED ? -1 : 0;
	/* Red Hat's version does not print the link's own path. */
	if (!in_its_folder && !strstr(strbuf_text(&display.output), claim))
		return 0;
	found->group = xstrdup(path_name(hop));
	found->value = take(value);
	found->display = strbuf_detach(&display.output);
	found->automatic =
		strstr(found->display, "- auto mode") || strstr(found->display, "- status is auto");
	return 0;
}

bool alternatives_knows(const struct alternatives *found, const char *target)
{
	auto_free char *line = xasprintf("\n%s - ", target);

	return strstr(found->display, line);
}

int alternatives_set(const struct alternatives *found, const char *link, const char *target,
		     struct error *err)
{
	if (!alternatives_knows(found, target) &&
	    run_quietly(ARGV("--install", link, found->group, target, "1"), err) < 0)
		return -1;
	return run_quietly(ARGV("--set", found->group, target), err);
}

int alternatives_auto(const struct alternatives *found, struct error *err)
{
	return run_quietly(ARGV("--auto", found->group), err);
}

int alternatives_remove(const struct alternatives *found, const char *target, struct error *err)
{
	return alternatives_knows(found, target) ? run_quietly(ARGV("--remove", found->group, target), err)
						 : 0;
}

void alternatives_clear(struct alternatives *found)
{
	free(take(found->group));
	free(take(found->value));
	free(take(found->display));
}
