/* uv.lock, poetry.lock, pdm.lock and pylock.toml: lists of packages that differ only in the names of keys. */
#include "project/reader.h"

/* One marker, or several of which any may hold: uv's forks, or Poetry's groups. */
static enum marker_verdict judge(const struct node *markers, struct version python)
{
	enum marker_verdict best = markers->len ? MARKER_NEVER : marker_judge(markers->text ?: "", python);

	node_each (marker, markers) {
		enum marker_verdict verdict = marker_judge(marker->text ?: "", python);

		if (verdict == MARKER_INVALID)
			return verdict;
		best = verdict > best ? verdict : best;
	}
	return best;
}

/* The texts that are parsed further. URLs and hashes, which are most of a lock file, are not. */
static int64_t effort_of(const struct node *node)
{
	int64_t effort = node->text ? (int64_t)strlen(node->text) : 0;

	node_each (member, node)
		if (!member->key ||
		    text_matches(member->key, "name version *marker* source registry url index"))
			effort += effort_of(member);
	return effort;
}

static int add_package(const struct reading *file, const struct node *package,
		       struct requirements *requirements)
{
	static const char *const markers[] = {"resolution-markers", "markers", "marker"};
	static const char *const indexes[] = {"source.registry", "source.url", "index"};
	const struct node *name = node_member(package, "name"), *version = node_member(package, "version");

	if (!name->text)
		return document_error(file->err, file->path, package->line, "a package has no name");
	if (reader_spend(file, effort_of(package)) < 0)
		return -1;

	auto_free char *where = reader_where(file, name->line);
	struct requirement *requirement = requirements_add(requirements, name->text, where);

	if (!requirement_set_versions(requirement, version->text ?: ""))
		requirement->versions = (struct range){0};
	for (size_t i = 0; i < COUNT(indexes); i++)
		requirement_set_index(requirement, node_text(package, indexes[i]));
	for (size_t i = 0; i < COUNT(markers); i++) {
		const struct node *marker = node_member(package, markers[i]);
		enum marker_verdict verdict = judge(marker, requirements->python);

		if (verdict == MARKER_INVALID)
			return reader_reject(file, marker->line, requirements, name->text,
					     "locked with a valid marker");
		if (verdict < requirement->verdict)
			requirement->verdict = verdict;
	}
	return 0;
}

int read_python_lock(const struct reading *file)
{
	scoped(node) top = {0};
	scoped(requirements) requirements = {file->project->python, .is_locked = true};

	if (document_parse_toml(file->path, file->text, &top, file->err) < 0)
		return -1;
	node_each (package,
		   node_member(&top, node_exists(node_member(&top, "packages")) ? "packages" : "package"))
		if (add_package(file, package, &requirements) < 0)
			return -1;
	return reader_settle(file, &requirements, ROLE_ALWAYS);
}
