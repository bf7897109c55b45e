#include "base/data.h"
#include "base/file.h"
#include "base/text.h"

char *data_text(const char *name)
{
	const char *folder = setting("CUDAENV_DATA");
	char *text = folder ? file_text(folder, name) : NULL;

	for (const struct embedded_file *file = embedded_files; !text && file->name; file++)
		if (text_is(file->name, name))
			text = xstrdup((const char *)file->text);
	if (!text)
		abort();
	return text;
}

void table_load(struct table *table, const char *name)
{
	auto_free char *text = data_text(name);
	scoped(strv) lines = {0};

	text_lines(&lines, text);
	vec_each (line, &lines)
		strv_fields(table->columns.len ? vec_push(table) : &table->columns, *line, "\t");
}

const char *table_cell(const struct table *table, const struct strv *row, const char *column)
{
	for (size_t i = 0; row && i < table->columns.len && i < row->len; i++)
		if (text_is(table->columns.items[i], column))
			return text_is(row->items[i], "-") || text_is(row->items[i], "?") ? ""
											  : row->items[i];
	return "";
}

const struct strv *table_find(const struct table *table, const char *key)
{
	vec_each (row, table)
		if (text_is(row->items[0], key))
			return row;
	return NULL;
}

void table_clear(struct table *table)
{
	strv_clear(&table->columns);
	vec_each (row, table)
		strv_clear(row);
	free(take(*table).items);
}
