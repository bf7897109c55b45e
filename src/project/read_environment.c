/* conda's environment.yml. */
#include "project/reader.h"

static int add_dependency(const struct reading *file, const struct node *item,
			  struct requirements *requirements)
{
	auto_free char *where = reader_where(file, item->line);

	if (item->text && *item->text && !strstr(item->text, "://") &&
	    !requirements_add_conda(requirements, item->text, where))
		return reader_refuse(file, item->line, item->text, "a conda package");
	node_each (line, node_member(item, "pip"))
		if (line->text && pip_read_line(file, line->line, line->text, requirements) < 0)
			return -1;
	return 0;
}

int read_environment(const struct reading *file)
{
	scoped(node) top = {0};
	scoped(requirements) requirements = {file->project->python};

	if (document_parse_yaml(file->path, file->text, &top, file->err) < 0)
		return -1;
	node_each (channel, node_member(&top, "channels")) {
		auto_free char *where = reader_where(file, channel->line);

		requirements_add_channel(&requirements, channel->text ?: "", where);
	}
	node_each (item, node_member(&top, "dependencies"))
		if (add_dependency(file, item, &requirements) < 0)
			return -1;
	reader_settle(file, &requirements, ROLE_ALWAYS);
	return 0;
}
