#include "base/os/command_line_windows.h"
#include "base/environ.h"
#include "base/path.h"
#include "base/text.h"

static bool has_ending(const char *path, const char *ending)
{
	return strcasecmp(strrchr(path, '.') ?: "", ending) == 0;
}

static char *find_with_ending(const char *path)
{
	static const char *const endings[] = {".exe", ".com", ".cmd", ".bat"};

	for (size_t i = 0; i < COUNT(endings); i++) {
		auto_free char *file =
			xasprintf("%s%s", path, has_ending(path, endings[i]) ? "" : endings[i]);

		if (path_exists(file) && !path_is_folder(file))
			return path_absolute(file);
	}
	return NULL;
}

static char *find_program(const char *name, const char *search, const char *folder)
{
	scoped(strv) folders = {0};
	char *found = NULL;

	if (path_is_absolute(name))
		return find_with_ending(name);
	if (path_has_folder(name))
		strv_add(&folders, folder ?: ".");
	else
		strv_split(&folders, search, OS_LIST "\"");
	for (size_t i = 0; !found && i < folders.len; i++) {
		auto_free char *path = path_join(folders.items[i], name);

		found = find_with_ending(path);
	}
	return found;
}

/*
 * The C runtime halves the backslashes before a quote. A batch file's command line is read by cmd.exe first,
 * which treats \" as a closing quote and expands %NAME% even inside quotes. Inserting %cd:~,%, which expands
 * to nothing, keeps two percent signs from forming a variable.
 */
static void add_word(struct strbuf *line, const char *word, bool for_batch)
{
	size_t backslashes = 0;

	strbuf_separate(line, " ");
	if (text_is_word(word, for_batch ? "-_./:\\+" : "-_./:\\+=,")) {
		strbuf_puts(line, word);
		return;
	}
	strbuf_puts(line, "\"");
	for (const char *c = word;; c++) {
		for (; backslashes && (*c == '"' || !*c); backslashes--)
			strbuf_puts(line, "\\");
		backslashes = *c == '\\' ? backslashes + 1 : 0;
		if (!*c)
			break;
		strbuf_puts(line, *c == '"'                ? (for_batch ? "\"" : "\\")
				  : *c == '%' && for_batch ? "%%cd:~,"
							   : "");
		strbuf_add(line, c, 1);
	}
	strbuf_puts(line, "\"");
}

int command_line_init(struct command_line *line, const char *const *argv, const struct strv *env,
		      const char *folder, struct error *err)
{
	line->program = find_program(argv[0], environ_get(env, "PATH"), folder);
	if (!line->program)
		return error_of(err, ERROR_NO_COMMAND, "%s: command not found", argv[0]);

	bool is_batch = has_ending(line->program, ".cmd") || has_ending(line->program, ".bat");
	auto_free char *spelt = os_spelling(line->program);

	strbuf_printf(&line->text, "%s\"%s\"", is_batch ? "cmd.exe /d /e:on /v:off /s /c \"" : "", spelt);
	for (const char *const *word = argv + 1; *word; word++) {
		if (is_batch && strpbrk(*word, "\r\n"))
			return error_of(err, ERROR_NOT_EXECUTABLE,
					"a batch file such as '%s' cannot be given a line break", argv[0]);
		add_word(&line->text, *word, is_batch);
	}
	if (is_batch) {
		strbuf_puts(&line->text, "\"");
		text_replace(&line->program,
			     path_join(setting("SystemRoot") ?: "C:/Windows", "System32/cmd.exe"));
	}
	return 0;
}

void command_line_clear(struct command_line *line)
{
	free(take(line->program));
	strbuf_clear(&line->text);
}
