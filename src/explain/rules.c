#include "explain/rules.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/text.h"

#define COLUMNS "name kind rank when from to sets match cause remedy text example"
#define RANKS "cause effect sign guess noise aside none"

/* A cell is copied whenever it grows, so the second limit keeps reading linear. */
enum {
	LARGEST_FILE = 1 << 20,
	LARGEST_CELL = 1 << 14
};

bool stanza_is(const struct strv *stanza, const char *kinds)
{
	return stanza->items && strstr(kinds, stanza->items[1]);
}

const struct strv *rules_find(const struct table *stanzas, const char *name)
{
	vec_each (stanza, stanzas)
		if (stanza_is(stanza, "rule") && text_is(stanza->items[0], name))
			return stanza;
	return NULL;
}

static int start_stanza(struct table *stanzas, const char *kind, const char *name, struct error *err)
{
	if (text_is(kind, "case") &&
	    (!stanzas->len || !stanza_is(&stanzas->items[stanzas->len - 1], "rule case")))
		return error_set(err, "a case must follow its rule");

	struct strv *stanza = vec_push(stanzas);

	strv_add(stanza, name);
	strv_add(stanza, kind);
	while (stanza->len < stanzas->columns.len)
		strv_add(stanza, "");
	return 0;
}

static int append(char **cell, const char *separator, const char *value, struct error *err)
{
	text_replace(cell, xasprintf("%s%s%s", *cell, **cell ? separator : "", value));
	return strlen(*cell) > LARGEST_CELL ? error_set(err, "the field is longer than 16 KiB") : 0;
}

/* `*cell` is the cell that the previous line wrote to, or NULL between stanzas. */
static int parse_line(struct table *stanzas, char *line, char ***cell, struct error *err)
{
	if (*cell && (*line == ' ' || *line == '\t'))
		return append(*cell, text_ends(**cell, "|") ? "" : " ", text_trim(line), err);

	char *colon = strchr(line, ':');

	if (!colon)
		return error_set(err, "expected 'FIELD: VALUE'");
	*colon = '\0';

	const char *value = text_trim(colon + 1);

	if (text_matches(line, "rule case phrase fact term")) {
		if (start_stanza(stanzas, line, value, err) < 0)
			return -1;
		*cell = &stanzas->items[stanzas->len - 1].items[0];
		return 0;
	}
	if (!*cell)
		return error_set(err, "a stanza starts with rule, case, phrase, fact or term");
	if (text_is(line, "rank") && !text_matches(value, RANKS))
		return error_set(err, "the rank must be one of: " RANKS);
	for (size_t i = 2; i < stanzas->columns.len; i++)
		if (text_is(stanzas->columns.items[i], line)) {
			*cell = &stanzas->items[stanzas->len - 1].items[i];
			return append(*cell, "\n", value, err);
		}
	return error_set(err, "unknown field");
}

int rules_parse(struct table *stanzas, const char *text, struct error *err)
{
	scoped(strv) lines = {0};
	char **cell = NULL;

	if (!stanzas->columns.len)
		strv_split(&stanzas->columns, COLUMNS, " ");
	strv_fields(&lines, text_after(text, "\xef\xbb\xbf") ?: text, "\n");
	vec_each (line, &lines) {
		bool is_blank = !(*line)[strspn(*line, " \t\r")];

		if (!is_blank && **line != '#' && parse_line(stanzas, *line, &cell, err) < 0)
			return error_wrap(err, "line %d", (int)(line - lines.items) + 1);
	}
	return 0;
}

int rules_load(struct table *stanzas, struct error *err)
{
	const char *folder = setting("CUDAENV_DATA");
	scoped(strv) own = {0};
	scoped(strv) names = {0};

	if (folder && folder_list(folder, &own, err) < 0)
		return -1;
	vec_each (name, &own)
		strv_add(&names, *name);
	for (const struct embedded_file *file = embedded_files; file->name; file++)
		strv_add_unique(&names, file->name);
	strv_sort(&names);
	vec_each (name, &names) {
		auto_free char *path = strv_has(&own, *name) ? path_join(folder, *name) : NULL;
		scoped(strbuf) text = {0};

		if (!text_matches(*name, "[!.]*.rules"))
			continue;
		if (!path)
			text.data = data_text(*name);
		else if (file_read(path, LARGEST_FILE, &text, err) < 0)
			return -1;
		if (rules_parse(stanzas, strbuf_text(&text), err) < 0)
			return error_wrap(err, "cannot read the rules in '%s'", path ?: *name);
	}
	return 0;
}
