#include "project/reader.h"
#include "select/python.h"

enum {
	EFFORT_OF_LIST = 2000,
	EFFORT_OF_PACKAGE = 30,
	EFFORT_OF_PART = 10000,
};

char *reader_where(const struct reading *file, int line)
{
	return xasprintf("%s:%d", file->path, line);
}

enum role reader_role(const char *name, enum role otherwise)
{
	auto_free char *lower = python_name(name, strnlen(name, 256));
	scoped(strv) words = {0};

	strv_split(&words, lower, "-/");
	vec_each (word, &words)
		if (text_matches(*word,
				 "cpu* nogpu nocuda rocm* amd hip [xtnh]pu intel ipex openvino dml ascend "
				 "directml mac macos* osx darwin apple mps mlx metal jetson") ||
		    text_matches(*word, OS_IS_WINDOWS ? "linux" : "win windows"))
			return ROLE_FOREIGN;
	vec_each (word, &words)
		if (text_matches(*word, "cu[0-9]* cuda* gpu* nvidia"))
			otherwise = ROLE_VARIANT;
	return otherwise;
}

void reader_add(const struct reading *file, enum role role, struct needs *needs)
{
	project_add(file->project, role > file->role ? role : file->role, needs);
}

int reader_needs(const struct reading *file, struct requirements *requirements, struct needs *needs)
{
	int64_t effort = EFFORT_OF_LIST + (int64_t)requirements->added * EFFORT_OF_PACKAGE;

	if (!requirements->added && !requirements->indexes.len)
		return 0;
	if (reader_spend(file, effort + requirements_effort(requirements)) < 0)
		return -1;
	requirements_settle(requirements, needs);
	return reader_spend(file, needs->len ? EFFORT_OF_PART : 0);
}

int reader_settle(const struct reading *file, struct requirements *requirements, enum role role)
{
	scoped(needs) needs = {0};

	if (reader_needs(file, requirements, &needs) < 0)
		return -1;
	reader_add(file, role, &needs);
	return 0;
}

void reader_words(struct strv *words, const char *command)
{
	for (const char *at = command; *(at += strspn(at, " \t\n")) && *at != '#';) {
		size_t separator = strspn(at, ";&|");
		scoped(strbuf) word = {0};
		char quote = '\0';

		strbuf_add(&word, at, separator);
		for (at += separator; !separator && *at && (quote || !strchr(" \t\n;&|", *at)); at++)
			if (quote ? *at == quote : *at == '"' || *at == '\'')
				quote = (char)(quote ? '\0' : *at);
			else
				strbuf_add(&word, at, 1);
		strv_add(words, strbuf_text(&word));
	}
}

bool lines_next(struct lines *lines)
{
	strbuf_clear(&lines->text);
	lines->number = lines->count + 1;
	for (bool goes_on = true; goes_on && *lines->rest;) {
		const char *line = lines->rest;
		size_t len = strcspn(line, "\n");
		bool is_comment = line[strspn(line, " \t")] == '#',
		     is_first = ++lines->count == lines->number;

		lines->rest += len + (line[len] == '\n');
		if (is_comment && !is_first)
			continue;
		while (len && strchr(" \t", line[len - 1]))
			len--;
		goes_on = !is_comment && len && line[len - 1] == '\\';
		strbuf_add(&lines->text, line, len - goes_on);
	}
	return lines->text.data;
}

void lines_clear(struct lines *lines)
{
	strbuf_clear(&lines->text);
}
