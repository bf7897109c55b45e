#include "cmd/list_usage.h"
#include "ui/print.h"

#include <time.h>

struct users {
	int64_t last_use;
	struct strv projects, environments;
};

static struct users users_of(const struct in_use *in_use, const struct prefix *prefix)
{
	struct users users = {history_last_use(&in_use->history, in_use->roots->own, prefix)};

	in_use_projects(in_use, prefix->folder, &users.projects);
	in_use_environments(in_use, prefix, &users.environments);
	return users;
}

static void users_clear(struct users *users)
{
	strv_clear(&users->projects);
	strv_clear(&users->environments);
}

struct short_text list_usage_time(int64_t seconds)
{
	time_t moment = seconds;
	struct short_text out = {""};
	struct tm parts;

	if (gmtime_r(&moment, &parts))
		strftime(out.text, sizeof(out.text), "%Y-%m-%dT%H:%M:%SZ", &parts);
	return out;
}

static void add_count(struct strbuf *cell, size_t count, const char *noun)
{
	if (!count)
		return;
	strbuf_separate(cell, ", ");
	strbuf_printf(cell, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

char *list_usage_cell(const struct in_use *in_use, const struct prefix *prefix)
{
	scoped(users) users = users_of(in_use, prefix);
	struct strbuf cell = {0};

	if (users.last_use)
		strbuf_puts(&cell, history_age(users.last_use).text);
	add_count(&cell, users.projects.len, "project");
	add_count(&cell, users.environments.len, "environment");
	return cell.len ? strbuf_detach(&cell) : xstrdup("-");
}

json_t *list_usage_json(const struct in_use *in_use, const struct prefix *prefix)
{
	scoped(users) users = users_of(in_use, prefix);

	return json_pack("{s:o, s:o, s:o}", "last_used",
			 users.last_use ? json_string(list_usage_time(users.last_use).text) : json_null(),
			 "projects", json_of_texts(&users.projects), "environments",
			 json_of_texts(&users.environments));
}

static void print_paths(const char *label, const struct strv *paths)
{
	auto_free char *list = strv_join(paths, ", ");

	if (paths->len)
		print_line(stdout, "%-14s %s", label, list);
}

void list_usage_print(const struct in_use *in_use, const struct prefix *prefix)
{
	scoped(users) users = users_of(in_use, prefix);

	printf("%-14s %s\n", "last used",
	       users.last_use ? list_usage_time(users.last_use).text : "not recorded");
	print_paths("projects", &users.projects);
	print_paths("environments", &users.environments);
}
