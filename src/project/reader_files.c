/* Which files a project may make cudaenv read, how much work they may take, and what is said of them. */
#include "base/path.h"
#include "project/reader.h"

#include <stdarg.h>
#include <sys/stat.h>

enum {
	MOST_EFFORT = 10000000,
	EFFORT_OF_FILE = 10000,
	BYTES_PER_EFFORT = 8,
	MOST_NOTES = 10,
};

bool reader_may_ascend(const char *folder)
{
	const char *home = setting(OS_HOME) ?: "/";
	auto_free char *above = path_join(folder, "..");
	auto_free char *absolute = path_absolute(above);
	struct stat info;

	return !path_holds(folder, ".git") && !path_is_top(absolute) && !path_same(folder, home) &&
	       !path_same(above, home) && stat(above, &info) == 0 && !(info.st_mode & S_ISVTX);
}

char *reader_top(const char *folder)
{
	char *top = realpath(folder, NULL);

	while (top && reader_may_ascend(top))
		text_replace(&top, path_parent(top));
	return top;
}

char *reader_path(const struct reading *file, const char *name)
{
	auto_free char *joined =
		path_is_absolute(name) ? xstrdup(name) : xasprintf("%s/../%s", file->path, name);

	return path_normalize(joined);
}

static bool is_inside(const char *top, const char *path)
{
	/* On Windows, merely resolving //HOST/SHARE sends the user's credentials to that host. */
	if (!top || (strspn(path, OS_SLASHES) > 1 && !path_below(path, top)))
		return false;

	auto_free char *real = realpath(path, NULL) ?: path_absolute(path);
	const char *below = path_is_top(top) ? real : path_below(real, top);

	/* CI systems keep their tokens in .git/config. */
	return below && !text_matches(below, ".git/* */.git/*");
}

int reader_load(const struct reading *file, const char *path, int64_t limit, struct strbuf *text)
{
	strbuf_puts(text, "");
	if (reader_spend(file, EFFORT_OF_FILE) < 0)
		return -1;
	if (!is_inside(file->top, path)) {
		reader_note(file->project, "'%s' was not read: it is outside the project", path);
		return 0;
	}
	if (document_load_within(path, limit, text, file->err) < 0)
		return -1;
	return reader_spend(file, (int64_t)text->len / BYTES_PER_EFFORT);
}

int reader_include(const struct reading *file, const char *path, int64_t limit, reader *read)
{
	scoped(strbuf) text = {0};
	struct reading included = *file;

	if (reader_load(file, path, limit, &text) < 0)
		return -1;
	included.path = path;
	included.text = text.data;
	return read(&included);
}

int reader_spend(const struct reading *file, int64_t effort)
{
	file->project->effort += effort;
	if (file->project->effort <= MOST_EFFORT)
		return 0;
	error_set(file->err, "cannot read %s: the project lists too many files and packages", file->path);
	return error_hint(file->err, "name the files to read: cudaenv suggest FILE...");
}

void reader_note(struct project *project, const char *format, ...)
{
	char text[1024];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	strv_add_unique(&project->notes,
			project->notes.len < MOST_NOTES ? text : "more files or lines were skipped");
}

/* The name, extras and version that `text` starts with. What follows may be a URL or a password. */
static char *quotable(const char *text)
{
	size_t len = strspn(text, PACKAGE_NAME_CHARACTERS "[],");

	if (text[len] == ':' || text[len] == '@')
		return xstrdup("the line");
	len += strspn(text + len, " <>=!~^,.*0123456789");

	auto_free char *start = xstrndup(text, len < 60 ? len : 60);

	return xasprintf("'%s%s'", text_trim(start), text[len] || len > 60 ? "..." : "");
}

int reader_reject(const struct reading *file, int line, struct requirements *requirements, const char *text,
		  const char *what)
{
	struct requirement *last = &requirements->items[requirements->len - 1];

	last->verdict = MARKER_NEVER;
	if (!requirement_affects_cuda(requirements, last)) {
		reader_note(file->project, "%s:%d was skipped: it is not %s", file->path, line, what);
		return 0;
	}

	auto_free char *shown = quotable(text);

	return document_error(file->err, file->path, line, "%s is not %s", shown, what);
}
