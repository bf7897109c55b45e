#include "store/history.h"
#include "base/file.h"
#include "base/process.h"
#include "select/project_record.h"

#include <inttypes.h>
#include <time.h>

void history_read(struct history *history, const char *root)
{
	scoped(database) database = {0};
	scoped(strv) since = {0};
	scoped(strv) cells = {0};
	struct error unreadable;

	/* Notes first: a writer deletes them only after it has committed them. */
	use_notes_read(root, &history->uses);
	history->since = time(NULL);
	if (database_open(&database, root, false, &unreadable) < 0 || !database.handle ||
	    database_run(&database, "SELECT since FROM recording", NULL, &since, &unreadable) < 0 ||
	    database_run(&database, "SELECT prefix, project, time FROM uses", NULL, &cells, &unreadable) < 0)
		return;
	if (since.len)
		text_to_count(since.items[0], &history->since);
	for (size_t i = 0; i < cells.len; i += 3) {
		struct use *use = vec_push(&history->uses);

		use->prefix = xstrdup(cells.items[i]);
		use->project = xstrdup(cells.items[i + 1]);
		text_to_count(cells.items[i + 2], &use->time);
	}
}

int64_t history_last_use(const struct history *history, const char *root, const struct prefix *prefix)
{
	int64_t last = 0;

	vec_each (use, &history->uses)
		if (text_is(use->prefix, use_key(root, prefix)) && use->time > last)
			last = use->time;
	return last;
}

int64_t history_days_since(int64_t then)
{
	return (time(NULL) - then) / (24 * (int64_t)3600);
}

struct short_text history_age(int64_t then)
{
	int64_t days = history_days_since(then);
	struct short_text age;

	if (days > 1)
		snprintf(age.text, sizeof(age.text), "%" PRId64 " days ago", days);
	else
		snprintf(age.text, sizeof(age.text), "%s", days == 1 ? "yesterday" : "today");
	return age;
}

void history_clear(struct history *history)
{
	uses_clear(&history->uses);
}

/* A project gets a record too, so that it stays known if the inventory has to be rebuilt. */
static int insert(struct database *database, const char *root, const struct use *use, struct error *err)
{
	auto_free char *time = xasprintf("%" PRId64, use->time);
	scoped(project_record) record = {0};

	if (*use->project && !project_record_read(root, use->project, &record) &&
	    project_record_write(root, &record, err) < 0)
		return -1;
	return database_run(database, "INSERT OR REPLACE INTO uses VALUES (?, ?, ?)",
			    ARGV(use->prefix, use->project, time), NULL, err);
}

int history_take_notes(struct database *database, const char *root, struct error *err)
{
	scoped(uses) notes = {0};

	use_notes_read(root, &notes);
	if (database_run(database, "BEGIN IMMEDIATE", NULL, NULL, err) < 0)
		return -1;
	vec_each (note, &notes)
		if (insert(database, root, note, err) < 0)
			return -1;
	if (database_run(database,
			 "DELETE FROM uses WHERE instr(prefix, '/') = 0 AND prefix NOT IN (SELECT name FROM "
			 "prefixes)",
			 NULL, NULL, err) < 0 ||
	    database_run(database, "COMMIT", NULL, NULL, err) < 0)
		return -1;
	vec_each (note, &notes)
		use_note_remove(root, note);
	return 0;
}
