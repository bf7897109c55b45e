#include "project/reader.h"
#include "select/python.h"

char *reader_where(const struct reading *file, int line)
{
	return xasprintf("%s:%d", file->path, line);
}

int reader_refuse(const struct reading *file, int line, const char *text, const char *what)
{
	auto_free char *shown = text_escape(text, strlen(text));

	return document_error(file->err, file->path, line, "'%s' is not %s", shown, what);
}

enum role reader_role(const char *name, enum role otherwise)
{
	auto_free char *lower = python_name(name, strlen(name));
	scoped(strv) words = {0};

	strv_split(&words, lower, "-/");
	vec_each (word, &words)
		if (text_matches(*word, "cpu* nogpu nocuda rocm* amd hip [xtnh]pu intel ipex openvino dml "
					"directml mac macos* osx "
					"darwin apple mps metal jetson") ||
		    text_matches(*word, OS_IS_WINDOWS ? "linux" : "win windows"))
			return ROLE_FOREIGN;
	vec_each (word, &words)
		if (text_matches(*word, "cu[0-9]* cuda* gpu* nvidia"))
			otherwise = ROLE_VARIANT;
	return otherwise;
}

void reader_settle(const struct reading *file, struct requirements *requirements, enum role role)
{
	struct needs needs = {0};

	requirements_settle(requirements, &needs);
	project_add(file->project, role > file->role ? role : file->role, &needs);
}

void reader_words(struct strv *words, const char *command)
{
	for (const char *at = command; *(at += strspn(at, " \t\n"));) {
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
