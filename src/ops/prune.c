#include "ops/prune.h"
#include "base/path.h"
#include "ops/modulefiles.h"

#include <sys/stat.h>
#include <unistd.h>

enum {
	/*
	 * Setgid and group-writable. Group-writable alone is not enough, since the common umask 002 causes
	 * it.
	 */
	MODE_OF_GROUP = 02020,
};

const char *prune_why_shared(const struct roots *roots)
{
	scoped(strv) shared = {0};
	struct stat info;

	strv_split(&shared, roots_shared, OS_LIST);
	strv_split(&shared, getenv("CUDAENV_SHARED"), OS_LIST);
	vec_each (root, &shared)
		if (path_same(*root, roots->own))
			return "is a shared install";
	if (stat(roots->own, &info) == 0 &&
	    (info.st_uid != geteuid() || (info.st_mode & MODE_OF_GROUP) == MODE_OF_GROUP))
		return "is shared with other users";
	return modulefiles_exist(roots->own) ? "is shared through modules" : NULL;
}

/* Why the prefix is too recent to remove, or NULL. */
static char *why_recent(const struct in_use *in_use, const struct prefix *prefix, int64_t days)
{
	const struct {
		int64_t time;
		const char *event;
	} events[] = {
		{history_last_use(&in_use->history, in_use->roots->own, prefix), "was selected"},
		{prefix->receipt.installed / 1000000, "was installed"},
		{in_use->history.since, "may be in use: cudaenv only began to record usage"},
	};

	for (size_t i = 0; days > 0 && i < COUNT(events); i++)
		if (history_days_since(events[i].time) < days)
			return xasprintf("%s %s %s", prefix->name, events[i].event,
					 history_age(events[i].time).text);
	return NULL;
}

/* If the prefix must stay, removes it from `names` and returns true. */
static bool keep_if_used(const struct in_use *in_use, const struct prefix *prefix, const struct prefixes *all,
			 int64_t days, struct reporter *reporter, struct strv *names)
{
	scoped(strv) reasons = {0};

	if (!text_is(prefix->root, in_use->roots->own) || !strv_has(names, prefix->name))
		return false;
	in_use_reasons(in_use, prefix, all, names, &reasons);

	auto_free char *why = reasons.len ? strv_join(&reasons, "; ") : why_recent(in_use, prefix, days);

	if (why)
		report(reporter, "kept: %s", why);
	return why && strv_remove(names, prefix->name);
}

int prune_choose(const struct in_use *in_use, const struct prefixes *all, int64_t days,
		 struct reporter *reporter, struct strv *names, struct error *err)
{
	const char *shared = prune_why_shared(in_use->roots);

	vec_each (prefix, all)
		if (text_is(prefix->root, in_use->roots->own))
			strv_add(names, prefix->name);
	/* A prefix that stays keeps the one that it links to, so repeat until nothing changes. */
	for (bool again = true; again;) {
		again = false;
		vec_each (prefix, all)
			again |= keep_if_used(in_use, prefix, all, days, reporter, names);
	}
	if (!shared)
		return 0;

	auto_free char *list = strv_join(names, ", ");

	error_set(err, "%s %s, and cudaenv cannot see other users' projects", in_use->roots->own, shared);
	return error_hint(err, "name the prefixes to remove, as in 'cudaenv uninstall NAME'%s%s",
			  names->len ? "; you yourself do not use " : "", list);
}
