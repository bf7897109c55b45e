#include "select/project_record.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/lock.h"
#include "base/path.h"
#include "base/text.h"
#include "select/caller.h"

#include <inttypes.h>
#include <sys/file.h>
#include <unistd.h>

#define HEADER "cudaenv-project 1"

enum {
	RECORD_LIMIT = 16384
};

/* The record repeats the folder's path, in case two paths have the same hash. */
static char *record_path(const char *root, const char *folder)
{
	return xasprintf("%s/projects/%016" PRIx64, root, text_hash(folder));
}

static void read_field(const char *line, const char *key, char **field)
{
	if (text_after(line, key))
		text_replace(field, xstrdup(text_after(line, key)));
}

/* A damaged record is treated as missing, because `run` can make it again. */
static bool read_file(const char *path, struct project_record *record)
{
	scoped(strbuf) text = {0};
	scoped(strv) lines = {0};
	struct error ignored;

	project_record_clear(record);
	if (file_read(path, RECORD_LIMIT, &text, &ignored) < 0 ||
	    !text_after(strbuf_text(&text), HEADER "\n"))
		return false;
	strv_split(&lines, text.data, "\n");
	vec_each (line, &lines) {
		read_field(*line, "folder ", &record->folder);
		read_field(*line, "prefix ", &record->prefix);
		read_field(*line, "wanted ", &record->wanted);
		read_field(*line, "fallback ", &record->fallback);
		record->is_default |= text_is(*line, "default");
	}
	return record->folder;
}

bool project_record_read(const char *root, const char *folder, struct project_record *record)
{
	auto_free char *path = record_path(root, folder);

	if (read_file(path, record) && text_is(record->folder, folder))
		return true;
	project_record_clear(record);
	record->folder = xstrdup(folder);
	return false;
}

/* Whether a repository starts below `top`, at or above `here`. Such a repository is another project. */
static bool crosses_repository(const char *here, const char *top)
{
	auto_free char *folder = xstrdup(here);

	for (; !text_is(folder, top); text_replace(&folder, path_parent(folder)))
		if (path_holds(folder, ".git"))
			return true;
	return false;
}

static bool looks_like_project(const char *folder)
{
	static const char *const marks[] = {".git",
					    ".venv",
					    "pyproject.toml",
					    "setup.py",
					    "requirements.txt",
					    "environment.yml",
					    "CMakeLists.txt",
					    "Makefile",
					    "meson.build"};

	for (size_t i = 0; i < COUNT(marks); i++)
		if (path_holds(folder, marks[i]))
			return true;
	return false;
}

/* The record of a plain folder, such as ~/src, does not apply to the projects below it. */
static bool find_from(const char *root, const char *here, struct project_record *record)
{
	auto_free char *folder = xstrdup(here);

	for (; folder && path_is_absolute(folder) && !path_is_top(folder);
	     text_replace(&folder, path_parent(folder)))
		if (project_record_read(root, folder, record) && record->prefix)
			return text_is(here, folder) ||
			       (looks_like_project(folder) && !crosses_repository(here, folder));
	return false;
}

bool project_record_find(const char *root, struct project_record *record)
{
	auto_free char *here = path_holds(root, "projects") ? getcwd(NULL, 0) : NULL;

	if (!here || find_from(root, here, record))
		return here;

	auto_free char *source = caller_find_source_of_build();

	return source && find_from(root, source, record);
}

static void write_field(struct strbuf *text, const char *key, const char *value)
{
	if (value)
		strbuf_printf(text, "%s %s\n", key, value);
}

int project_record_write(const char *root, const struct project_record *record, struct error *err)
{
	auto_free char *path = record_path(root, record->folder);
	auto_free char *old = file_text(NULL, path);
	scoped(strbuf) text = {0};

	if (text_has_control(record->folder))
		return error_set(err, "the path of this project has a control character");
	strbuf_puts(&text, HEADER "\n");
	write_field(&text, "folder", record->folder);
	write_field(&text, "prefix", record->prefix);
	write_field(&text, "wanted", record->wanted);
	write_field(&text, "fallback", record->fallback);
	strbuf_puts(&text, record->is_default ? "default\n" : "");
	if (text_is(old, text.data))
		return 0;
	if (folder_make_parent(path, err) < 0)
		return -1;

	/* The ranks of a job all write at once, through one temporary file. */
	auto_free char *lock_path = path_join(root, "projects/.records.lock");
	auto_fd int lock = lock_try(lock_path, LOCK_EX);

	return file_replace(path, text.data, text.len, 0666, err);
}

int project_record_remove(const char *root, const char *folder, struct error *err)
{
	auto_free char *path = record_path(root, folder);

	return file_remove(path, err);
}

void project_record_clear(struct project_record *record)
{
	free(record->folder);
	free(record->prefix);
	free(record->wanted);
	free(record->fallback);
	*record = (struct project_record){0};
}

void project_records_list(const char *root, struct project_records *records)
{
	scoped(strv) paths = {0};

	path_glob(&paths, root, "projects/????????????????");
	vec_each (path, &paths) {
		scoped(project_record) record = {0};

		if (read_file(*path, &record))
			*vec_push(records) = take(record);
	}
}

void project_records_clear(struct project_records *records)
{
	vec_each (record, records)
		project_record_clear(record);
	free(take(*records).items);
}
