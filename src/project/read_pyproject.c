/* pyproject.toml: the standard tables, and those of uv, Poetry, PDM and pixi. */
#include "project/reader.h"

struct pyproject {
	const struct reading *file;
	struct node top;
};

static void pyproject_clear(struct pyproject *pyproject)
{
	node_clear(&pyproject->top);
}

static const char *index_named(const struct node *indexes, const char *name)
{
	node_each (index, indexes)
		if (text_is(node_text(index, "name"), name))
			return node_text(index, "url");
	return "";
}

/* A table by itself, or each of a list of them. */
static struct node as_list(const struct node *node)
{
	return node->kind == NODE_LIST ? *node
				       : (struct node){NODE_LIST, .items = (struct node *)node, .len = 1};
}

static void add_indexes(const struct pyproject *pyproject, struct requirements *requirements)
{
	static const char *const lists[] = {
		"tool.uv.index",      "tool.uv.index-url",     "tool.uv.extra-index-url",
		"tool.uv.find-links", "tool.uv.pip.index-url", "tool.uv.pip.extra-index-url",
		"tool.poetry.source", "tool.pdm.source",       "tool.rye.sources"};

	for (size_t i = 0; i < COUNT(lists); i++) {
		struct node indexes = as_list(node_at(&pyproject->top, lists[i]));

		node_each (index, &indexes) {
			auto_free char *where = reader_where(pyproject->file, index->line);

			if (node_exists(index) && !text_is(node_text(index, "explicit"), "true") &&
			    !text_is(node_text(index, "secondary"), "true") &&
			    !text_matches(node_text(index, "priority"), "explicit supplemental secondary"))
				requirements_add_index(requirements, index->text ?: node_text(index, "url"),
						       false, where);
		}
	}
}

/* The first of uv's sources that applies here and to this extra or group. */
static void apply_source(const struct pyproject *pyproject, const char *group,
			 struct requirement *requirement)
{
	struct node sources =
		as_list(node_member(node_at(&pyproject->top, "tool.uv.sources"), requirement->name));

	node_each (source, &sources) {
		const char *only = node_member(source, "extra")->text ?: node_member(source, "group")->text;

		if ((only && !text_is(only, group)) ||
		    marker_judge(node_text(source, "marker"), pyproject->file->project->python) <=
			    MARKER_NEVER)
			continue;
		requirement_set_url(requirement,
				    node_member(source, "url")->text ?: node_text(source, "path"));
		requirement_set_index(requirement, index_named(node_at(&pyproject->top, "tool.uv.index"),
							       node_text(source, "index")));
		return;
	}
}

static int add_list(const struct pyproject *pyproject, const struct node *list, const char *group,
		    struct requirements *requirements)
{
	node_each (item, list) {
		auto_free char *where = reader_where(pyproject->file, item->line);

		if (!item->text || text_after(item->text, "-e "))
			continue;

		struct requirement *requirement = requirements_add_pip(requirements, item->text, where);

		if (!requirement)
			return reader_refuse(pyproject->file, item->line, item->text, "a requirement");
		apply_source(pyproject, group, requirement);
	}
	return 0;
}

static int add_poetry_constraint(const struct pyproject *pyproject, const char *name,
				 const struct node *constraint, struct requirements *requirements)
{
	auto_free char *where = reader_where(pyproject->file, constraint->line);
	struct requirement *requirement = requirements_add(requirements, name, where);
	const char *versions = constraint->text ?: node_text(constraint, "version"),
		   *marker = node_text(constraint, "markers");
	scoped(strbuf) extras = {0};

	if (!requirement_set_versions(requirement, versions))
		return reader_refuse(pyproject->file, constraint->line, versions, "a range of versions");
	if (!requirement_set_marker(requirement, marker, requirements->python))
		return reader_refuse(pyproject->file, constraint->line, marker, "a marker");
	if (text_matches(node_text(constraint, "platform"), "darwin win*"))
		requirement->verdict = MARKER_NEVER;
	node_each (extra, node_member(constraint, "extras"))
		strbuf_printf(&extras, "%s,", extra->text ?: "");
	requirement->extras = take(extras.data);
	requirement_set_url(requirement,
			    node_member(constraint, "url")->text ?: node_text(constraint, "path"));
	requirement_set_index(requirement, index_named(node_at(&pyproject->top, "tool.poetry.source"),
						       node_text(constraint, "source")));
	return 0;
}

static int add_poetry(const struct pyproject *pyproject, const struct node *table,
		      struct requirements *requirements)
{
	node_each (dependency, table) {
		struct node constraints = as_list(dependency);

		node_each (constraint, &constraints)
			if (dependency->key &&
			    add_poetry_constraint(pyproject, dependency->key, constraint, requirements) < 0)
				return -1;
	}
	return 0;
}

/* The project with one extra or group, or with none. */
static int read_setup(const struct pyproject *pyproject, const struct node *group)
{
	static const char *const lists[] = {"project.dependencies", "build-system.requires",
					    "tool.uv.constraint-dependencies"};
	scoped(requirements) requirements = {pyproject->file->project->python};
	const char *name = group ? group->key ?: "" : NULL;

	add_indexes(pyproject, &requirements);
	if (group && (group->kind == NODE_LIST
			      ? add_list(pyproject, group, name, &requirements)
			      : add_poetry(pyproject, node_member(group, "dependencies"), &requirements)) < 0)
		return -1;
	for (size_t i = 0; i < COUNT(lists); i++)
		if (add_list(pyproject, node_at(&pyproject->top, lists[i]), name, &requirements) < 0)
			return -1;
	if (add_poetry(pyproject, node_at(&pyproject->top, "tool.poetry.dependencies"), &requirements) < 0)
		return -1;
	reader_settle(pyproject->file, &requirements, group ? reader_role(name, ROLE_OPTIONAL) : ROLE_ALWAYS);
	return 0;
}

int read_pyproject(const struct reading *file)
{
	static const char *const groups[] = {"project.optional-dependencies", "dependency-groups",
					     "tool.poetry.group"};
	scoped(pyproject) pyproject = {file};

	if (document_parse_toml(file->path, file->text, &pyproject.top, file->err) < 0 ||
	    read_setup(&pyproject, NULL) < 0)
		return -1;
	for (size_t i = 0; i < COUNT(groups); i++)
		node_each (group, node_at(&pyproject.top, groups[i]))
			if (read_setup(&pyproject, group) < 0)
				return -1;
	return pixi_read_manifest(file, node_at(&pyproject.top, "tool.pixi"));
}
