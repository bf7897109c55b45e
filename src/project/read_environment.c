/* conda's environment.yml. */
#include "project/reader.h"

static int add_pip(const struct reading *file, const struct node *item, struct requirements *requirements)
{
	node_each (child, item)
		if (add_pip(file, child, requirements) < 0)
			return -1;
	return item->text ? pip_read_line(file, item->line, item->text, requirements) : 0;
}

/* An item is a package, a list that an alias inserted, `pip:`, or mamba's `sel(linux): PACKAGE`. */
static int add_conda(const struct reading *file, const struct node *item, struct requirements *requirements)
{
	auto_free char *where = reader_where(file, item->line);
	const char *selectors = OS_IS_WINDOWS ? "sel(win)" : "sel(linux) sel(unix)";

	if (item->text && *item->text && !requirements_add_conda(requirements, item->text, where))
		return reader_reject(file, item->line, requirements, item->text, "a conda package");
	node_each (child, item)
		if ((!child->key || text_matches(child->key, selectors)) &&
		    add_conda(file, child, requirements) < 0)
			return -1;
	return add_pip(file, node_member(item, "pip"), requirements);
}

int read_environment(const struct reading *file)
{
	scoped(node) top = {0};
	scoped(requirements) requirements = {file->project->python};
	size_t parts = file->project->len;

	if (document_parse_yaml(file->path, file->text, &top, file->err) < 0)
		return -1;
	node_each (channel, node_member(&top, "channels")) {
		auto_free char *where = reader_where(file, channel->line);

		requirements_add_channel(&requirements, channel->text ?: "", where);
	}
	if (add_conda(file, node_member(&top, "dependencies"), &requirements) < 0 ||
	    reader_settle(file, &requirements, ROLE_ALWAYS) < 0)
		return -1;
	if (file->project->len > parts)
		file->project->items[parts].is_conda = true;
	return 0;
}
