#include "store/journal.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"

void journal_read(struct journal *journal, const char *folder)
{
	auto_free char *text = file_text(folder, JOURNAL_PATH);
	scoped(strv) lines = {0};
	struct error damaged;

	strv_split(&lines, text, "\n");
	vec_each (line, &lines)
		if (listing_read_line(&journal->versions, *line, &damaged) < 0 && listed_path_is_valid(*line))
			strv_add(&journal->paths, *line);
	strv_sort(&journal->paths);
}

static void write_versions(struct strbuf *text, const struct listing *files, const struct strv *paths)
{
	vec_each (file, files)
		if (strv_has_sorted(paths, file->path))
			listing_write(text, &(struct listing){file, 1});
}

int journal_write(const struct journal *journal, const char *folder, const struct listing *old,
		  const struct listing *new, struct error *err)
{
	auto_free char *path = path_join(folder, JOURNAL_PATH);
	scoped(strbuf) text = {0};

	strbuf_puts(&text, "");
	vec_each (changing, &journal->paths)
		strbuf_printf(&text, "%s\n", *changing);
	listing_write(&text, &journal->versions);
	write_versions(&text, old, &journal->paths);
	write_versions(&text, new, &journal->paths);
	return folder_make_parent(path, err) < 0 ? -1 : file_replace(path, text.data, text.len, 0666, err);
}

void journal_clear(struct journal *journal)
{
	strv_clear(&journal->paths);
	listing_clear(&journal->versions);
}
