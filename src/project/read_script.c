/* Set-up scripts: every install command counts, whichever branch it is in. */
#include "project/reader.h"
#include "project/variables.h"

/* A line of the form NAME=VALUE or export NAME=VALUE. */
static void assign(struct variables *variables, const char *line)
{
	scoped(strv) words = {0};

	line += strspn(line, " \t");
	line = text_after(line, "export ") ?: text_after(line, "local ") ?: text_after(line, "readonly ") ?: line;

	size_t len = strspn(line, VARIABLE_CHARACTERS);
	auto_free char *name = xstrndup(line, len);

	if (line[len] != '=')
		return;
	reader_words(&words, line);

	const char *value = words.items[0] + len + 1;

	/* A value that is computed or comes from an argument leaves the default in place. */
	if (!strpbrk(value, "$`"))
		variables_set(variables, name, value);
}

int read_script(const struct reading *file)
{
	scoped(variables) variables = {0};
	scoped(lines) lines = {file->text};

	while (lines_next(&lines)) {
		auto_free char *line = variables_expand(&variables, lines.text.data);

		assign(&variables, line);
		if (commands_read(file, lines.number, line, NULL) < 0)
			return -1;
	}
	return 0;
}
