/* pyproject.toml: the standard tables, and those of uv, Poetry, PDM and pixi. */
#include "base/path.h"
#include "project/reader.h"
#include "select/python.h"

enum {
	EFFORT_OF_GROUP = 500,
	EFFORT_OF_GLOB = 1000,
};

struct pyproject {
	const struct reading *file;
	const struct node *top;
	const struct node *uv;       /* tool.uv */
	const struct node *settings; /* uv.toml, or else tool.uv */
};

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

static void add_index_list(const struct pyproject *pyproject, const struct node *list,
			   struct requirements *requirements)
{
	struct node indexes = as_list(list);

	node_each (index, &indexes) {
		auto_free char *where = reader_where(pyproject->file, index->line);

		if (node_exists(index) && !text_is(node_text(index, "explicit"), "true") &&
		    !text_is(node_text(index, "secondary"), "true") &&
		    !text_matches(node_text(index, "priority"), "explicit supplemental secondary"))
			requirements_add_index(requirements, index->text ?: node_text(index, "url"), false,
					       where);
	}
}

static void add_indexes(const struct pyproject *pyproject, struct requirements *requirements)
{
	static const char *const uv_lists[] = {"index", "index-url", "extra-index-url", "find-links"};
	static const char *const lists[] = {"tool.poetry.source", "tool.pdm.source", "tool.rye.sources"};
	const struct node *settings[] = {pyproject->settings, node_member(pyproject->settings, "pip")};

	for (size_t i = 0; i < COUNT(settings); i++) {
		const struct node *backend = node_member(settings[i], "torch-backend");
		auto_free char *where = reader_where(pyproject->file, backend->line);

		requirements_add_backend(requirements, backend->text ?: "", where);
		for (size_t j = 0; j < COUNT(uv_lists); j++)
			add_index_list(pyproject, node_member(settings[i], uv_lists[j]), requirements);
	}
	for (size_t i = 0; i < COUNT(lists); i++)
		add_index_list(pyproject, node_at(pyproject->top, lists[i]), requirements);
}

/* The keys of tool.uv.sources are package names, in any spelling. */
static const struct node *sources_of(const struct pyproject *pyproject, const char *package)
{
	const struct node *sources = node_member(pyproject->uv, "sources");

	node_each (source, sources) {
		auto_free char *name = python_name(source->key ?: "", strlen(source->key ?: ""));

		if (text_is(name, package))
			return source;
	}
	return node_member(sources, package);
}

/* Applies the first of uv's sources that is for this machine and for this extra or group. */
static int apply_source(const struct pyproject *pyproject, const char *group, struct requirement *requirement)
{
	const struct node *indexes = node_member(pyproject->uv, "index");
	struct node sources = as_list(sources_of(pyproject, requirement->name));

	node_each (source, &sources) {
		const char *only = node_member(source, "extra")->text ?: node_member(source, "group")->text;

		if ((only && !text_is(only, group)) ||
		    marker_judge(node_text(source, "marker"), pyproject->file->project->python) <=
			    MARKER_NEVER)
			continue;
		requirement_set_url(requirement,
				    node_member(source, "url")->text ?: node_text(source, "path"));
		requirement_set_index(requirement, index_named(indexes, node_text(source, "index")));
		break;
	}
	return reader_spend(pyproject->file, (int64_t)(node_member(pyproject->uv, "sources")->len +
						       sources.len + indexes->len));
}

static int add_list(const struct pyproject *pyproject, const struct node *list, const char *group,
		    struct requirements *requirements)
{
	node_each (item, list) {
		auto_free char *where = reader_where(pyproject->file, item->line);

		if (!item->text || text_after(item->text, "-e "))
			continue;

		struct requirement *requirement = requirements_add_pip(requirements, item->text, where);

		if (!requirement &&
		    reader_reject(pyproject->file, item->line, requirements, item->text, "a requirement") < 0)
			return -1;
		if (requirement && requirement_affects_cuda(requirements, requirement) &&
		    apply_source(pyproject, group, requirement) < 0)
			return -1;
	}
	return 0;
}

/* An override replaces every other requirement on its package. */
static int add_overrides(const struct pyproject *pyproject, const char *group,
			 struct requirements *requirements)
{
	scoped(requirements) overrides = {requirements->python};
	const struct node *list = node_member(pyproject->settings, "override-dependencies");

	if (add_list(pyproject, list, group, &overrides) < 0 ||
	    reader_spend(pyproject->file, (int64_t)(overrides.len * requirements->len)) < 0)
		return -1;
	vec_each (override, &overrides)
		vec_each (requirement, requirements)
			if (text_is(requirement->name, override->name))
				requirement->verdict = MARKER_NEVER;
			else if (text_is(override->name, "torch"))
				requirement->is_overridden = true;
	return add_list(pyproject, list, group, requirements);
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
		return reader_reject(pyproject->file, constraint->line, requirements, versions,
				     "a range of versions");
	if (!requirement_set_marker(requirement, marker, requirements->python))
		return reader_reject(pyproject->file, constraint->line, requirements, name,
				     "followed by a valid marker");
	if (text_matches(node_text(constraint, "platform"), OS_IS_WINDOWS ? "darwin linux*" : "darwin win*"))
		requirement->verdict = MARKER_NEVER;
	node_each (extra, node_member(constraint, "extras"))
		strbuf_printf(&extras, "%s,", extra->text ?: "");
	requirement->extras = take(extras.data);
	requirement_set_url(requirement,
			    node_member(constraint, "url")->text ?: node_text(constraint, "path"));
	requirement_set_index(requirement, index_named(node_at(pyproject->top, "tool.poetry.source"),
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

/* setuptools can take the dependencies from requirements files. */
static int add_dynamic(const struct pyproject *pyproject, struct requirements *requirements)
{
	struct node names = as_list(node_at(pyproject->top, "tool.setuptools.dynamic.dependencies.file"));

	node_each (name, &names) {
		auto_free char *path = name->text ? reader_path(pyproject->file, name->text) : NULL;

		if (path && path_exists(path) && pip_read_file(pyproject->file, path, requirements) < 0)
			return -1;
	}
	return 0;
}

/* Reads the project with one extra or group, or with none. */
static int read_variant(const struct pyproject *pyproject, const struct node *group)
{
	const struct node *lists[] = {node_at(pyproject->top, "project.dependencies"),
				      node_at(pyproject->top, "build-system.requires"),
				      node_member(pyproject->settings, "constraint-dependencies")};
	scoped(requirements) requirements = {pyproject->file->project->python};
	const char *name = group ? group->key ?: "" : NULL;

	if (!group && add_dynamic(pyproject, &requirements) < 0)
		return -1;
	if (group && (group->kind == NODE_LIST
			      ? add_list(pyproject, group, name, &requirements)
			      : add_poetry(pyproject, node_member(group, "dependencies"), &requirements)) < 0)
		return -1;
	/* Most groups have nothing to do with CUDA, and would only repeat the main dependencies. */
	if (group && (!requirements.len || !requirement_affects_cuda(&requirements, requirements.items)))
		return reader_spend(pyproject->file, (int64_t)requirements.added + EFFORT_OF_GROUP);
	add_indexes(pyproject, &requirements);
	for (size_t i = 0; i < COUNT(lists); i++)
		if (add_list(pyproject, lists[i], name, &requirements) < 0)
			return -1;
	if (add_poetry(pyproject, node_at(pyproject->top, "tool.poetry.dependencies"), &requirements) < 0 ||
	    add_overrides(pyproject, name, &requirements) < 0)
		return -1;
	return reader_settle(pyproject->file, &requirements,
			     group ? reader_role(name, ROLE_OPTIONAL) : ROLE_ALWAYS);
}

/* `uv sync` installs only the members that the top project depends on, so each is optional. */
static int read_members(const struct pyproject *pyproject)
{
	struct reading member = *pyproject->file;
	auto_free char *folder = path_parent(member.path);

	member.role = ROLE_OPTIONAL;
	node_each (pattern, node_at(pyproject->uv, "workspace.members")) {
		auto_free char *glob = path_join(pattern->text ?: "", "pyproject.toml");
		const char *star = strchr(glob, '*');
		scoped(strv) paths = {0};

		/* A wider pattern could make cudaenv search the whole disk. */
		if (strstr(glob, "..") || strpbrk(glob, "{?[") ||
		    (star && strchr(star + strspn(star, "*"), '*')))
			reader_note(member.project,
				    "%s:%d was skipped: that pattern for members is not supported",
				    member.path, pattern->line);
		else
			path_glob(&paths, folder, glob);
		if (reader_spend(&member, EFFORT_OF_GLOB) < 0)
			return -1;
		vec_each (path, &paths) {
			auto_free char *normal = path_normalize(*path);

			if (reader_include(&member, normal, LIST_LIMIT, read_pyproject) < 0)
				reader_note(member.project, "%s", member.err->message);
		}
	}
	return 0;
}

int read_pyproject(const struct reading *file)
{
	static const char *const groups[] = {"project.optional-dependencies", "dependency-groups",
					     "tool.poetry.group", "tool.pdm.dev-dependencies"};
	scoped(node) top = {0};
	struct pyproject pyproject = {file, &top};
	scoped(node) settings = {0};
	scoped(strbuf) text = {0};
	auto_free char *uv_toml = reader_path(file, "uv.toml");

	if (document_parse_toml(file->path, file->text, &top, file->err) < 0)
		return -1;
	pyproject.uv = pyproject.settings = node_at(&top, "tool.uv");
	if (path_exists(uv_toml)) {
		if (reader_load(file, uv_toml, LIST_LIMIT, &text) < 0 ||
		    document_parse_toml(uv_toml, text.data, &settings, file->err) < 0)
			return -1;
		pyproject.settings = &settings;
	}
	if (read_variant(&pyproject, NULL) < 0)
		return -1;
	for (size_t i = 0; i < COUNT(groups); i++)
		node_each (group, node_at(&top, groups[i]))
			if (read_variant(&pyproject, group) < 0)
				return -1;
	if (file->role == ROLE_ALWAYS && read_members(&pyproject) < 0)
		return -1;
	return pixi_read_manifest(file, node_at(&top, "tool.pixi"));
}
