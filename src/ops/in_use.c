#include "ops/in_use.h"
#include "base/path.h"
#include "host/running.h"
#include "select/pin.h"
#include "select/python_state.h"
#include "store/audit.h"

enum {
	NAMED_AT_MOST = 10
};

/* Returns whether the project asks for a version of its own. If the lock is broken, only the pin is used. */
static bool read_choice(const struct roots *roots, const char *project, struct selection *selection)
{
	scoped(project_record) record = {0};
	struct error err;

	selection->file = path_join(project, PIN_NAME);
	if (pin_read(selection->file, &selection->spec, &err) == 0) {
		if (lockfile_read(selection->file, &selection->spec, &selection->lock, &err) < 0 ||
		    (selection->lock.len && !lockfile_fits(&selection->lock, &selection->spec)))
			lockfile_clear(&selection->lock);
		return true;
	}
	return path_exists(project) && project_record_read(roots->own, project, &record) &&
	       selection_choose_unpinned(roots, &record, selection, &err) == 0 &&
	       selection->origin == ORIGIN_PROJECT;
}

static void list_known_projects(const struct in_use *in_use, struct strv *projects)
{
	auto_free char *pin = pin_find();
	scoped(project_records) records = {0};

	project_records_list(in_use->roots->own, &records);
	vec_each (record, &records)
		strv_add(projects, record->folder);
	vec_each (use, &in_use->history.uses)
		if (*use->project)
			strv_add(projects, use->project);
	if (pin)
		strv_add_owned(projects, path_parent(pin));
	strv_sort(projects);
}

void in_use_init(struct in_use *in_use, const struct roots *roots)
{
	scoped(strv) projects = {0};

	in_use->roots = roots;
	history_read(&in_use->history, roots->own);
	list_known_projects(in_use, &projects);
	vec_each (project, &projects) {
		scoped(selection) selection = {0};
		struct error not_installed;
		bool is_repeated = project > projects.items && text_is(project[-1], *project);

		if (!is_repeated && read_choice(roots, *project, &selection) &&
		    selection_find_prefix(roots, &selection, &not_installed) == 0 && selection.prefix.name)
			*vec_push(in_use) =
				(struct project_use){xstrdup(*project), take(selection.prefix.folder)};
	}
}

void in_use_projects(const struct in_use *in_use, const char *folder, struct strv *projects)
{
	vec_each (use, in_use)
		if (text_is(use->prefix_folder, folder))
			strv_add(projects, use->project);
}

void in_use_environments(const struct in_use *in_use, const struct prefix *prefix, struct strv *environments)
{
	python_state_list_attached(in_use->roots->own, prefix->name, environments);
	if (prefix->receipt.environment && !prefix_is_orphaned(prefix))
		strv_add_unique(environments, prefix->receipt.environment);
}

static bool is_global(const struct roots *roots, const char *folder)
{
	scoped(selection) global = {0};
	struct error none;

	return selection_choose_unpinned(roots, NULL, &global, &none) == 0 &&
	       prefix_match(roots, &global.spec, NULL, &global.prefix, &none) == 0 &&
	       text_is(global.prefix.folder, folder);
}

static void add_users(struct strv *reasons, const char *name, const char *singular, const char *plural,
		      const struct strv *users)
{
	auto_free char *list = audit_name_paths(users, NAMED_AT_MOST);

	if (users->len)
		strv_add_owned(reasons, xasprintf("%s is used by the %s %s", name,
						  users->len == 1 ? singular : plural, list));
}

void in_use_reasons(const struct in_use *in_use, const struct prefix *prefix, const struct prefixes *all,
		    const struct strv *leaving, struct strv *reasons)
{
	auto_free char *link = roots_system_link();
	scoped(strv) projects = {0};
	scoped(strv) environments = {0};
	scoped(strv) processes = {0};

	if (is_global(in_use->roots, prefix->folder))
		strv_add_owned(reasons, xasprintf("%s is the global version", prefix->name));
	if (path_same(link, prefix->path))
		strv_add_owned(reasons, xasprintf("the system link %s points to %s",
						  roots_system_link_name(link), prefix->name));
	vec_each (other, all) {
		const char *borrowed = other->receipt.adopted ?: other->receipt.plan.base;
		bool leaves = text_is(other->root, prefix->root) && strv_has(leaving, other->name);

		if (borrowed && !leaves && !prefix_is_orphaned(other) && path_same(borrowed, prefix->folder))
			strv_add_owned(reasons, xasprintf("%s, in %s, links to the files of %s", other->name,
							  other->root, prefix->name));
	}
	in_use_projects(in_use, prefix->folder, &projects);
	add_users(reasons, prefix->name, "project", "projects", &projects);
	in_use_environments(in_use, prefix, &environments);
	add_users(reasons, prefix->name, "Python environment", "Python environments", &environments);
	running_find_users(prefix->folder, &processes);
	add_users(reasons, prefix->name, "running process", "running processes", &processes);
}

void in_use_clear(struct in_use *in_use)
{
	history_clear(&in_use->history);
	vec_each (use, in_use) {
		free(use->project);
		free(use->prefix_folder);
	}
	free(take(*in_use).items);
}
