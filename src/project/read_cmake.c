/* CMakeLists.txt: find_package's version, a version check that stops the build, and the architectures. */
#include "project/architectures.h"
#include "project/reader.h"
#include "project/variables.h"

enum {
	LONGEST_WORD = 4096,
};

struct cmake {
	const struct reading *file;
	const char *at;
	int line, depth;
	struct variables variables;
	struct version floor; /* the previous command was `if(CUDA_VERSION VERSION_LESS floor)` */
	struct needs needs, conditional;
};

static void cmake_clear(struct cmake *cmake)
{
	variables_clear(&cmake->variables);
	needs_clear(&cmake->needs);
	needs_clear(&cmake->conditional);
}

static void move(struct cmake *cmake, size_t len)
{
	for (; len && *cmake->at; len--)
		cmake->line += *cmake->at++ == '\n';
}

/* The length of [==[ ... ]==], or 0. One that does not end takes the rest. */
static size_t bracket_length(const char *at)
{
	size_t equals = *at == '[' ? strspn(at + 1, "=") : 0;

	if (*at != '[' || at[1 + equals] != '[')
		return 0;

	auto_free char *closing = xasprintf("]%.*s]", (int)equals, at + 1);
	const char *end = strstr(at, closing);

	return end ? (size_t)(end - at) + strlen(closing) : strlen(at);
}

static void skip(struct cmake *cmake)
{
	for (move(cmake, strspn(cmake->at, " \t\n")); *cmake->at == '#';
	     move(cmake, strspn(cmake->at, " \t\n")))
		move(cmake, 1 + (bracket_length(cmake->at + 1) ?: strcspn(cmake->at + 1, "\n")));
}

/* A variable with no value stays as it is. */
static char *read_word(struct cmake *cmake)
{
	bool quoted = *cmake->at == '"';
	struct strbuf word = {0};

	move(cmake, quoted ? 1 : bracket_length(cmake->at));
	while (*cmake->at && !strchr(quoted ? "\"" : " \t\n()#\"", *cmake->at)) {
		size_t len = text_after(cmake->at, "${") ? strcspn(cmake->at + 2, "$}\n") : 0;
		auto_free char *name = len && cmake->at[2 + len] == '}' ? xstrndup(cmake->at + 2, len) : NULL;
		const char *value =
			name && word.len < LONGEST_WORD ? variables_get(&cmake->variables, name) : NULL;

		if (value)
			strbuf_puts(&word, value);
		else
			strbuf_add(&word, cmake->at, 1);
		move(cmake, value ? len + 3 : *cmake->at == '\\' ? 2 : 1);
	}
	move(cmake, quoted);
	return strbuf_detach(&word);
}

static int read_arguments(struct cmake *cmake, struct strv *words)
{
	int first = cmake->line, open = 0;

	do {
		skip(cmake);
		if (!*cmake->at || (!open && *cmake->at != '('))
			return document_error(cmake->file->err, cmake->file->path, first,
					      "a command's '%c' is missing", open ? ')' : '(');
		open += (*cmake->at == '(') - (*cmake->at == ')');
		if (strchr("()", *cmake->at))
			move(cmake, 1);
		else
			strv_add_owned(words, read_word(cmake));
	} while (open);
	return 0;
}

static void demand(struct cmake *cmake, const char *title, int line, struct range cuda, const char *unclear)
{
	auto_free char *where = reader_where(cmake->file, line);
	struct need need = need_of(NEED_TOOLKIT, title, title, where);

	need.unclear = xstrdup(unclear);
	if (!unclear)
		need_add_option(&need, cuda);
	/* Any branch of an `if` may be the one that is taken, so these are alternatives. */
	if (cmake->depth)
		needs_offer(&cmake->conditional, &need);
	else
		needs_add(&cmake->needs, &need);
}

/* The version is a minimum, unless it is EXACT or a range: 12.0...12.6 or 12...<13. */
static void read_find(struct cmake *cmake, const struct strv *words, int line)
{
	const char *text = words->items[1] ?: "", *dots = strstr(text, "...");
	struct range cuda = {version_of(text)}, below;

	if (dots && bounds_parse(dots + 3, &below))
		cuda.to = below.to;
	if (strv_has(words, "EXACT"))
		cuda.to = cuda.from;
	demand(cmake, "find_package", line, cuda,
	       strchr(text, '$') && strv_has(words, "EXACT") ? "its version is a variable with no value"
							     : NULL);
}

static void read_architectures(struct cmake *cmake, const char *list, int line)
{
	scoped(architectures) architectures = {0};

	architectures_add_list(&architectures, list);
	if (architectures.cuda.from.count)
		demand(cmake, "CMAKE_CUDA_ARCHITECTURES", line, architectures.cuda, NULL);
}

static void read_set(struct cmake *cmake, const struct strv *words, int line)
{
	const char *name = words->items[0];
	scoped(strbuf) value = {0};

	for (size_t i = 1; i < words->len && !text_matches(words->items[i], "CACHE PARENT_SCOPE"); i++) {
		strbuf_separate(&value, ";");
		strbuf_puts(&value, words->items[i]);
	}
	if (text_is_word(name, "_-") && value.len < LONGEST_WORD)
		variables_set(&cmake->variables, name, strbuf_text(&value));
	/* What is in the cache or under an `if` is a default that the user may change. */
	if (cmake->depth || strv_has(words, "CACHE"))
		return;
	if (text_is(name, "CMAKE_CUDA_ARCHITECTURES"))
		read_architectures(cmake, strbuf_text(&value), line);
	if (text_is(name, "CMAKE_CUDA_STANDARD") && text_matches(strbuf_text(&value), "17 20"))
		demand(cmake, name, line,
		       (struct range){version_of(text_is(value.data, "20") ? "12.0" : "11.0")}, NULL);
}

static void read_command(struct cmake *cmake, const char *name, const struct strv *words, int line)
{
	struct version floor = take(cmake->floor);

	cmake->depth += text_matches(name, "if function macro") -
			(cmake->depth && text_matches(name, "endif endfunction endmacro"));
	if (!words->len)
		return;
	if (text_is(name, "set"))
		read_set(cmake, words, line);
	else if (text_is(name, "find_package") && text_matches(words->items[0], "CUDAToolkit CUDA"))
		read_find(cmake, words, line);
	else if (text_matches(name, "project enable_language") && strv_has(words, "CUDA"))
		demand(cmake, "the language CUDA", line, (struct range){0}, NULL);
	else if (text_is(name, "if") && words->len == 3 && text_is(words->items[1], "VERSION_LESS") &&
		 text_matches(
			 words->items[0],
			 "*CMAKE_CUDA_COMPILER_VERSION* *CUDAToolkit_VERSION* CUDA_VERSION ${CUDA_VERSION}"))
		cmake->floor = version_of(words->items[2]);
	else if (text_is(name, "message") && text_is(words->items[0], "FATAL_ERROR") && floor.count)
		demand(cmake, "the check of CUDA's version", line, (struct range){floor}, NULL);
}

int read_cmake(const struct reading *file)
{
	scoped(cmake) cmake = {file, file->text, 1};

	for (skip(&cmake); *cmake.at; skip(&cmake)) {
		auto_free char *name = xstrndup(cmake.at, strcspn(cmake.at, " \t\n(#"));
		scoped(strv) words = {0};
		int line = cmake.line;

		if (!text_is_word(name, "_"))
			return document_error(file->err, file->path, line, "a command is expected");
		move(&cmake, strlen(name));
		if (read_arguments(&cmake, &words) < 0)
			return -1;
		read_command(&cmake, text_lower(name), &words, line);
	}
	vec_each (need, &cmake.conditional)
		needs_add(&cmake.needs, need);
	project_add(file->project, file->role, &cmake.needs);
	return 0;
}
