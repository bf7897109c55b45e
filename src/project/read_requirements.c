/* pip's requirements files, and the lists that `conda list --export` writes under the same name. */
#include "project/reader.h"
#include "project/variables.h"

#include <ctype.h>

enum {
	MOST_FILES = 200,
	EFFORT_PER_BYTE = 15, /* of a line with several packages */
};

enum option_kind {
	OPTION_OTHER,
	OPTION_INDEX,
	OPTION_EXTRA_INDEX,
	OPTION_BACKEND,
	OPTION_FILE,
};

/* The options of pip and uv that take a value. */
static const struct pip_option {
	const char *name;
	char letter;
	enum option_kind kind;
} options[] = {
	{"--index-url", 'i', OPTION_INDEX},
	{"--pypi-url", 0, OPTION_INDEX},
	{"--default-index", 0, OPTION_INDEX},
	{"--extra-index-url", 0, OPTION_EXTRA_INDEX},
	{"--find-links", 'f', OPTION_EXTRA_INDEX},
	{"--torch-backend", 0, OPTION_BACKEND},
	{"--requirements", 'r', OPTION_FILE},
	{"--constraints", 'c', OPTION_FILE},
	{"--editable", 'e'},
	{"--target", 't'},
	{"--python", 'p'},
	{"--trusted-host"},
	{"--no-binary"},
	{"--only-binary"},
	{"--use-feature"},
	{"--no-build-isolation-package"},
};

/* pip accepts any unambiguous abbreviation of a long option, such as --extra-index. */
static const struct pip_option *find_option(const char *word, size_t len)
{
	if (len < 2 || text_matches(word, "-- --no-build-isolation"))
		return NULL;
	for (size_t i = 0; i < COUNT(options); i++)
		if (word[1] == '-' ? strncmp(word, options[i].name, len) == 0 : word[1] == options[i].letter)
			return &options[i];
	return NULL;
}

size_t pip_read_option(char *const *words, struct requirements *requirements, const char *where,
		       const char **included)
{
	/* `-rFILE`, `-r FILE`, `--requirement=FILE` or `--requirement FILE`. */
	size_t len = words[0][1] == '-' ? strcspn(words[0], "=") : strnlen(words[0], 2);
	const struct pip_option *option = find_option(words[0], len);
	const char *attached = words[0] + len + (words[0][len] == '=');
	bool is_separate = option && !*attached && words[1];
	const char *value = is_separate ? words[1] : attached;
	enum option_kind kind = option ? option->kind : OPTION_OTHER;

	if (kind == OPTION_INDEX || kind == OPTION_EXTRA_INDEX)
		requirements_add_index(requirements, value, kind == OPTION_INDEX, where);
	else if (kind == OPTION_BACKEND)
		requirements_add_backend(requirements, value, where);
	*included = kind == OPTION_FILE ? text_after(value, "file://") ?: text_after(value, "file:") ?: value : NULL;
	return 1 + is_separate;
}

static int read_lines(const struct reading *file, struct requirements *requirements);

static int read_file(const struct reading *file, const char *path, struct requirements *requirements,
		     int line)
{
	scoped(strbuf) text = {0};
	struct reading included = *file;

	if (strv_has(&requirements->files, path))
		return 0;
	if (requirements->files.len > MOST_FILES)
		return document_error(file->err, file->path, line, "it includes too many files");
	strv_add(&requirements->files, path);
	if (reader_load(file, path, LIST_LIMIT, &text) < 0) {
		auto_free char *cause = xstrdup(file->err->message);

		return line ? document_error(file->err, file->path, line, "%s", cause) : -1;
	}
	included.path = path;
	included.text = text.data;
	return read_lines(&included, requirements);
}

/* A constraint limits what other packages bring in, so -c is read like -r. */
static int read_options(const struct reading *file, int line, const char *text,
			struct requirements *requirements)
{
	auto_free char *where = reader_where(file, line);
	scoped(strv) words = {0};

	reader_words(&words, text);
	for (size_t i = 0; i < words.len && *words.items[i] == '-';) {
		const char *name;

		i += pip_read_option(&words.items[i], requirements, where, &name);

		bool is_path = name && !strpbrk(name, "$@") && !strstr(name, "://");
		auto_free char *path = is_path ? reader_path(file, name) : NULL;

		if (name && !is_path)
			reader_note(file->project,
				    "%s was skipped: it includes a file by URL or by a variable", where);
		else if (path && read_file(file, path, requirements, line) < 0)
			return -1;
	}
	return 0;
}

static bool add_package(struct requirements *requirements, const char *text, const char *where)
{
	bool is_conda =
		(text_matches(text, "*[!\\<\\>\\!~=]=[0-9]*=*") && !strpbrk(text, ";/ ")) ||
		text_matches(text,
			     "*://*.conda *://*.conda#* *://*/linux-*.tar.bz2* *://*/noarch/*.tar.bz2*");
	struct requirement *requirement =
		(is_conda ? requirements_add_conda : requirements_add_pip)(requirements, text, where);

	if (is_conda && requirement && text_is(requirement->build, "pypi_0"))
		requirement->is_conda = false;
	return requirement;
}

/* Some lists have several packages on a line, for `pip install $(cat requirements.txt)`. */
static int read_packages(const struct reading *file, int line, const char *text,
			 struct requirements *requirements)
{
	auto_free char *where = reader_where(file, line);
	scoped(strv) words = {0};

	if (add_package(requirements, text, where))
		return 0;
	if (strpbrk(text, ";@"))
		return reader_reject(file, line, requirements, text, "a requirement");
	if (reader_spend(file, EFFORT_PER_BYTE * (int64_t)strlen(text)) < 0)
		return -1;
	strv_split(&words, text, " \t");
	vec_each (word, &words)
		if (!add_package(requirements, *word, where))
			return reader_reject(file, line, requirements, *word, "a requirement");
	return 0;
}

int pip_read_line(const struct reading *file, int line, const char *raw, struct requirements *requirements)
{
	auto_free char *copy = variables_expand_environment(raw);
	char *hash = strchr(copy, '#');

	while (hash && hash > copy && !isblank((unsigned char)hash[-1]))
		hash = strchr(hash + 1, '#');
	if (hash)
		*hash = '\0';

	char *text = text_trim(copy), *flags = *text == '-' ? text : strstr(text, " -") ?: strstr(text, "\t-");

	/* pip ignores an index after a requirement, but it shows which build the author uses. */
	if (flags && read_options(file, line, flags, requirements) < 0)
		return -1;
	if (flags)
		*flags = '\0';
	return *text && !text_is(text, "@EXPLICIT") ? read_packages(file, line, text, requirements) : 0;
}

static int read_lines(const struct reading *file, struct requirements *requirements)
{
	scoped(lines) lines = {file->text};

	while (lines_next(&lines))
		if (pip_read_line(file, lines.number, lines.text.data, requirements) < 0)
			return -1;
	return 0;
}

int pip_read_file(const struct reading *file, const char *path, struct requirements *requirements)
{
	return read_file(file, path, requirements, 0);
}

int read_requirements(const struct reading *file)
{
	scoped(requirements) requirements = {file->project->python};

	strv_add(&requirements.files, file->path);
	if (read_lines(file, &requirements) < 0)
		return -1;
	return reader_settle(file, &requirements, ROLE_ALWAYS);
}
