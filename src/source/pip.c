#include "source/pip.h"
#include "base/data.h"
#include "base/path.h"
#include "select/python.h"
#include "source/client.h"
#include "source/uv.h"

#define ANSWER_LIMIT (8 * MIB)

/* The exit statuses of ask_pip.py. */
enum {
	NO_PIP = 10,
	UNREACHABLE,
	REFUSED
};

/* An environment that is merely inside the project is never run: it may come from a cloned repository. */
static void list_pythons(struct strv *pythons)
{
	scoped(python) python = {0};

	python_find(&python);

	auto_free char *own = python.folder ? python_program(&python) : NULL;

	if (python.origin == PYTHON_ACTIVE && path_is_program(own))
		strv_add(pythons, own);
	path_find_all(pythons, OS_PYTHON, setting("PATH") ?: "");
}

bool pip_command(const char *command, const struct platform *platform, size_t lacking, struct strv *argv)
{
	scoped(strv) pythons = {0};

	list_pythons(&pythons);
	if (lacking >= pythons.len)
		return false;
	strv_add_all(argv, ARGV(pythons.items[lacking], "-B", "-c"));
	strv_add_owned(argv, data_text("ask_pip.py"));
	strv_add_all(argv, ARGV(command, wheel_index_processor(platform)));
	return true;
}

int pip_need_uv(struct error *err)
{
	auto_free char *uv = path_find("uv");

	if (uv)
		return 0;
	error_of(err, ERROR_UNREACHABLE,
		 "there is no pip or uv: no " OS_PYTHON
		 " on PATH has pip 20.3 or later, and uv is not on PATH");
	return error_hint(err, "install one, or name a folder of wheels or another source with --source");
}

bool pip_was_lacking(const struct process *run)
{
	/* 127 is also what pyenv's shim gives for a Python that is not installed, and 9009 the Microsoft
	 * Store's. */
	return run->status == NO_PIP || run->status == 127 || run->status == 9009;
}

int pip_failure(const struct process *run, const char *task, struct error *err)
{
	auto_free char *words = client_words(strbuf_text(&run->errors), NULL);

	error_of(err,
		 run->status == UNREACHABLE ? ERROR_UNREACHABLE
		 : run->status == REFUSED   ? ERROR_REFUSED
					    : ERROR_FAILED,
		 "pip could not %s: %s", task, words);
	return error_hint(err, "'pip config list' shows its indexes; a folder of wheels is a source too");
}

static void read_line(struct wheel_index *wheel_index, const char *line)
{
	scoped(strv) fields = {0};

	strv_fields(&fields, line, "\t");

	struct wheel *wheel = wheel_index_add_file(wheel_index, fields.items[0]);

	if (!wheel || fields.len < 3 || !sha256_is_valid(fields.items[1]))
		return;
	memcpy(wheel->sha256, fields.items[1], SHA256_TEXT);
	if (!text_to_count(fields.items[2], &wheel->size))
		wheel->size = -1;
	strv_add_all(&wheel->requires, (const char *const *)fields.items + 3);
}

static int ask(struct wheel_index *wheel_index, const char *command, const struct strv *words,
	       int (*through_uv)(struct wheel_index *, const struct strv *, struct error *),
	       struct error *err)
{
	if (wheel_index->owner->offline)
		return error_of(err, ERROR_UNREACHABLE, "the source pypi cannot be used offline");
	for (;; wheel_index->python++) {
		scoped(process) run = {.errors_apart = true};
		scoped(strv) argv = {0};
		scoped(strv) lines = {0};

		if (!pip_command(command, wheel_index->platform, wheel_index->python, &argv))
			return pip_need_uv(err) < 0 ? -1 : through_uv(wheel_index, words, err);
		strv_add_all(&argv, (const char *const *)words->items);
		if (process_run(&run, (const char *const *)argv.items, err) < 0)
			return -1;
		if (pip_was_lacking(&run))
			continue;
		if (run.status)
			return pip_failure(&run, "query its index", err);
		if (run.output.len > ANSWER_LIMIT)
			return error_set(err, "pip's index lists more files than the limit");
		strv_split(&lines, run.output.data, "\r\n");
		vec_each (line, &lines)
			read_line(wheel_index, *line);
		return 0;
	}
}

static int list(struct wheel_index *wheel_index, const struct strv *names, struct error *err)
{
	return ask(wheel_index, "list", names, uv_list, err);
}

static int fetch_details(struct wheel_index *wheel_index, const struct strv *picks, struct error *err)
{
	return ask(wheel_index, "describe", picks, uv_describe, err);
}

const struct wheel_index_kind pip_index = {.list = list, .fetch_details = fetch_details};
