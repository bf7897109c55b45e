/* pip's requirements files, and the lists that `conda list --export` leaves under the same name. */
#include "base/path.h"
#include "project/reader.h"

#include <ctype.h>

enum {
	MOST_FILES = 100
};

#define INDEX_OPTIONS "-i --index-url --default-index"
#define EXTRA_INDEX_OPTIONS "--extra-index-url --index -f --find-links"
#define FILE_OPTIONS "-r --requirement -c --constraint"
#define OTHER_OPTIONS                                                                                        \
	"-e --editable --trusted-host --no-binary --only-binary --use-feature --python -p -t --target "      \
	"--torch-backend"

/* `-rFILE`, `-r FILE`, `--requirement=FILE` or `--requirement FILE`. Returns how many words that took. */
static size_t split_option(char *const *words, char **name, const char **value)
{
	size_t len = words[0][1] == '-' ? strcspn(words[0], "=") : strnlen(words[0], 2);

	*name = xstrndup(words[0], len);
	*value = words[0] + len + (words[0][len] == '=');
	if (**value || !words[1] ||
	    !text_matches(*name, INDEX_OPTIONS " " EXTRA_INDEX_OPTIONS " " FILE_OPTIONS " " OTHER_OPTIONS))
		return 1;
	*value = words[1];
	return 2;
}

size_t pip_read_option(char *const *words, struct requirements *requirements, const char *where)
{
	auto_free char *name = NULL;
	const char *value;
	size_t taken = split_option(words, &name, &value);
	auto_free char *backend = xasprintf("pytorch/%s", value);

	if (text_matches(name, INDEX_OPTIONS " " EXTRA_INDEX_OPTIONS))
		requirements_add_index(requirements, value, text_matches(name, INDEX_OPTIONS), where);
	else if (text_is(name, "--torch-backend"))
		requirements_add_index(requirements, backend, true, where);
	return taken;
}

static int read_lines(const struct reading *file, struct requirements *requirements, struct strv *seen);

/* A constraint narrows what other packages bring in, so it is as good a sign as a requirement. */
static int include(const struct reading *file, int line, const char *name, struct requirements *requirements,
		   struct strv *seen)
{
	auto_free char *joined =
		path_is_absolute(name) ? xstrdup(name) : xasprintf("%s/../%s", file->path, name);
	auto_free char *path = path_normalize(joined);
	scoped(strbuf) text = {0};
	struct reading included = *file;

	if (strv_has(seen, path))
		return 0;
	if (strstr(name, "://"))
		return document_error(file->err, file->path, line,
				      "it includes an address, and only files are read");
	if (seen->len > MOST_FILES)
		return document_error(file->err, file->path, line, "too many files include one another");
	strv_add(seen, path);
	if (document_load(path, &text, file->err) < 0) {
		auto_free char *cause = xstrdup(file->err->message);

		return document_error(file->err, file->path, line, "%s", cause);
	}
	included.path = path;
	included.text = text.data;
	return read_lines(&included, requirements, seen);
}

static int read_options(const struct reading *file, int line, const char *text,
			struct requirements *requirements, struct strv *seen)
{
	auto_free char *where = reader_where(file, line);
	scoped(strv) words = {0};

	reader_words(&words, text);
	for (size_t i = 0; i < words.len && *words.items[i] == '-';) {
		auto_free char *name = NULL;
		const char *value;

		split_option(&words.items[i], &name, &value);
		if (text_matches(name, FILE_OPTIONS) &&
		    include(file, line, text_after(value, "file:") ?: value, requirements, seen) < 0)
			return -1;
		i += pip_read_option(&words.items[i], requirements, where);
	}
	return 0;
}

static int read_line(const struct reading *file, int line, const char *raw, struct requirements *requirements,
		     struct strv *seen)
{
	auto_free char *copy = xstrdup(raw);
	auto_free char *where = reader_where(file, line);
	char *hash = strchr(copy, '#');

	while (hash && hash > copy && !isblank((unsigned char)hash[-1]))
		hash = strchr(hash + 1, '#');
	if (hash)
		*hash = '\0';

	char *text = text_trim(copy), *options = *text == '-' ? text : strstr(text, " -") ?: strstr(text, "\t-");

	/* pip ignores an index behind a requirement, but its author meant it, and installs by hand. */
	if (options && read_options(file, line, options, requirements, seen) < 0)
		return -1;
	if (options)
		*options = '\0';
	if (!*text)
		return 0;

	bool is_conda = text_matches(text, "*[!\\<\\>\\!~=]=[0-9]*=*") && !strpbrk(text, ";/ ");
	struct requirement *requirement =
		(is_conda ? requirements_add_conda : requirements_add_pip)(requirements, text, where);

	if (is_conda && requirement && text_is(requirement->build, "pypi_0"))
		requirement->is_conda = false;
	return requirement ? 0 : reader_refuse(file, line, text, "a requirement");
}

static int read_lines(const struct reading *file, struct requirements *requirements, struct strv *seen)
{
	scoped(strv) lines = {0};

	strv_fields(&lines, file->text, "\n");
	for (size_t i = 0; i < lines.len; i++) {
		scoped(strbuf) joined = {0};
		int first = (int)i + 1;

		for (; text_ends(lines.items[i], "\\") && *text_trim(lines.items[i]) != '#' &&
		       i + 1 < lines.len;
		     i++)
			strbuf_add(&joined, lines.items[i], strlen(lines.items[i]) - 1);
		strbuf_puts(&joined, lines.items[i]);
		if (read_line(file, first, joined.data, requirements, seen) < 0)
			return -1;
	}
	return 0;
}

int pip_read_line(const struct reading *file, int line, const char *text, struct requirements *requirements)
{
	scoped(strv) seen = {0};

	return read_line(file, line, text, requirements, &seen);
}

int read_requirements(const struct reading *file)
{
	scoped(requirements) requirements = {file->project->python};
	scoped(strv) seen = {0};

	strv_add(&seen, file->path);
	if (read_lines(file, &requirements, &seen) < 0)
		return -1;
	reader_settle(file, &requirements, ROLE_ALWAYS);
	return 0;
}
