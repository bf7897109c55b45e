#include "resolve/relock.h"
#include "base/path.h"

#include <ctype.h>

static bool is_users_file(const struct component *archive)
{
	return component_is_local(archive) || text_after(archive->location, LOCKFILE_FILE);
}

static void keep_libraries_alone(const struct table *catalog, struct components *list)
{
	scoped(components) all = take(*list);

	vec_each (component, &all)
		if (!catalog_in_toolkit(catalog, component->name))
			components_add(list, component);
}

/* The pin decides the versions and which libraries are named; a profile replaces the toolkit's components. */
static void merge_request(const struct relock *task, const struct plan *precedent, struct request *request)
{
	const struct table *catalog = &task->sources->catalog;
	const struct request *asked = task->asked;
	scoped(plan) copy = {0};

	if (precedent)
		plan_copy(&copy, precedent);
	library_each (i)
		if (plan_names_library(&copy, i) && !asked->spec.libraries[i].wanted) {
			plan_drop_library(&copy, i);
			components_remove(&copy.request.with, library_table[i].component);
		}
	/* Compat libraries that an install added are for that machine's driver. */
	if (precedent == task->installed && !components_find(&copy.request.with, "cuda_compat"))
		components_remove(&copy.components, "cuda_compat");
	contents_request_of(&copy, request);
	if (request_has_profile(asked)) {
		request->profile = PROFILE_NONE;
		request->runtime = false;
		keep_libraries_alone(catalog, &request->implied);
	}
	contents_merge(catalog, request, asked);
	request->spec = asked->spec;
	if (!request_has_profile(request) && (!copy.components.len || copy.base))
		request->profile = PROFILE_DEFAULT;
}

/* Of an installed prefix, a lock keeps the archives that a colleague could get from these sources. */
static void keep_obtainable(const struct relock *task, bool with_files, struct plan *held)
{
	scoped(components) all = take(held->components);
	bool whole = !held->base;

	vec_each (archive, &all) {
		bool is_library = library_find(archive->name) >= 0;

		if (is_users_file(archive) ? with_files && is_library
					   : !task->sources->named || sources_gave(task->sources, archive))
			components_add(&held->components, archive);
		else
			whole &= is_library;
	}
	free(take(held->base));
	if (whole && all.len)
		return;
	keep_libraries_alone(&task->sources->catalog, &held->components);
	request_clear(&held->request);
	free(take(held->source));
	/* A minor lets the source choose the release. */
	if (held->cuda.count < 3)
		held->cuda = (struct version){0};
}

/*
 * If the lock does not fit the pin or is being upgraded, only the local files and the libraries' versions are
 * kept.
 */
static void loosen(const struct relock *task, struct plan *held)
{
	const struct spec *pin = &task->asked->spec;
	bool same_major = !pin->cuda.count || pin->cuda.part[0] == held->cuda.part[0];

	if (!task->upgrade && version_matches(held->cuda, pin->cuda))
		return;

	scoped(components) all = take(held->components);

	vec_each (archive, &all)
		if (library_find(archive->name) >= 0 && same_major &&
		    (!task->upgrade || is_users_file(archive)))
			components_add(&held->components, archive);
	library_each (i)
		if (task->upgrade && !components_find(&held->components, library_table[i].component))
			held->libraries[i] = (struct version){0};
	held->cuda = (struct version){0};
}

/* A library that the old lock lacks, or has in a version that the pin rules out, is locked as it is
 * installed. */
static void adopt_libraries(const struct relock *task, bool with_files, struct plan *held)
{
	const struct plan *installed = task->installed;

	library_each (i) {
		const char *name = library_table[i].component;
		const struct component *archive = components_find(&installed->components, name);
		bool is_file = archive && is_users_file(archive);

		if (!archive || (held->libraries[i].count && !(is_file && task->takes_files) &&
				 version_matches(held->libraries[i], task->asked->spec.libraries[i].version)))
			continue;
		components_remove(&held->components, name);
		held->libraries[i] = installed->libraries[i];
		if (is_file ? with_files : sources_gave(task->sources, archive))
			components_add_named(&held->components, &installed->components, name);
	}
}

static void choose_held(const struct relock *task, const char *platform, bool with_files, struct plan *held)
{
	const struct plan *old = lockfile_plan(task->old, platform), *installed = task->installed;
	bool is_here = installed && text_is(installed->platform, platform);

	if (old && (!is_here || version_matches(old->cuda, task->asked->spec.cuda))) {
		plan_copy(held, old);
		if (is_here)
			adopt_libraries(task, with_files, held);
	} else if (installed || task->old->len) {
		const struct plan *precedent =
			task->old->len && lockfile_fits(task->old, &task->asked->spec) ? task->old->items
										       : installed ?: task->old->items;

		plan_copy(held, precedent);
		if (!text_is(precedent->platform, platform))
			components_clear(&held->components);
		keep_obtainable(task, with_files, held);
	}
	loosen(task, held);
}

/* Every platform has the versions of the first. */
static void follow(const struct plan *first, struct request *request, struct plan *held)
{
	request->spec = plan_spec(first);
	if (version_compare(held->cuda, first->cuda) != 0) {
		plan_clear(held);
		held->cuda = first->cuda;
	}
	library_each (i)
		if (!components_find(&held->components, library_table[i].component))
			held->libraries[i] = first->libraries[i];
}

static int plan_platform(const struct relock *task, const struct request *merged, const char *name,
			 const struct plan *first, struct plan *plan, struct strv *notes, struct error *err)
{
	struct problem problem = {.sources = task->sources, .machine = task->machine};

	if (name && platform_find(name, &problem.platform, err) < 0)
		return -1;
	/* A user's file is locked only if no source has that version, since colleagues must find it
	 * themselves. */
	for (int with_files = task->takes_files; with_files < 2; with_files++) {
		scoped(request) request = {0};
		scoped(plan) held = {0};

		request_copy(&request, merged);
		choose_held(task,
			    name
				    ?: task->installed ? task->installed->platform
						       : "",
			    with_files, &held);
		library_each (i)
			if (!with_files && task->installed && !task->old->len && !task->upgrade &&
			    request.spec.libraries[i].wanted &&
			    version_matches(held.libraries[i], request.spec.libraries[i].version))
				spec_want(&request.spec, i, held.libraries[i]);
		if (first)
			follow(first, &request, &held);
		problem.request = &request;
		problem.held = &held;
		if (resolve(&problem, plan, notes, err) == 0)
			return 0;
		if (err->kind != ERROR_MISSING || !task->installed)
			break;
	}
	return -1;
}

static void hide_paths(struct plan *plan)
{
	vec_each (archive, &plan->components)
		if (component_is_local(archive)) {
			text_replace(&archive->location,
				     xasprintf(LOCKFILE_FILE "%s", path_name(archive->location)));
			for (char *c = archive->location + strlen(LOCKFILE_FILE); *c; c++)
				if (!isalnum((unsigned char)*c) && !strchr("._+-", *c))
					*c = '_';
		}
}

static void tell_changes(const struct table *catalog, const struct plan *old, const struct plan *plan,
			 struct strv *notes)
{
	auto_free char *lost = contents_lost(catalog, old, plan);
	auto_free char *move = xasprintf("CUDA moves from %s to %s", version_text(old->cuda).text,
					 version_text(plan->cuda).text);
	bool same_release = !version_compare(old->cuda, plan->cuda);

	if (!same_release)
		strv_add_unique(notes, move);
	vec_each (archive, &plan->components) {
		const struct component *before = components_find(&old->components, archive->name);

		if (before && archive == components_find(&plan->components, archive->name) &&
		    !components_find_same(&old->components, archive) &&
		    !components_find_same(&plan->components, before) &&
		    (same_release || (!catalog_in_toolkit(catalog, archive->name) &&
				      !text_is(before->version, archive->version))))
			strv_add_owned(notes,
				       text_is(before->version, archive->version)
					       ? xasprintf("%s %s for %s now has a different checksum",
							   archive->name, archive->version, plan->platform)
					       : xasprintf("%s for %s moves from %s to %s", archive->name,
							   plan->platform, before->version,
							   archive->version));
	}
	if (*lost)
		strv_add_owned(notes, xasprintf("the lock for %s no longer has %s", plan->platform, lost));
}

int relock(const struct relock *task, struct lockfile *lock, struct strv *notes, struct error *err)
{
	const struct plan *here = lockfile_plan(task->old, platform_of_machine(0)->name);
	scoped(request) request = {0};
	scoped(strv) platforms = {0};

	vec_each (plan, task->old)
		strv_add(&platforms, plan->platform);
	vec_each (name, task->platforms)
		strv_add_unique(&platforms, *name);
	for (size_t i = 0; i == 0 || i < platforms.len; i++) {
		const char *name = platforms.len ? platforms.items[i] : NULL;
		const struct plan *old = lockfile_plan(task->old, name);
		scoped(plan) plan = {0};

		merge_request(task, old ?: here ?: task->old->len ? task->old->items : task->installed, &request);
		if (plan_platform(task, &request, name, lock->len ? lock->items : NULL, &plan, notes, err) <
		    0)
			return -1;
		plan.request.spec = plan_spec(&plan);
		hide_paths(&plan);
		if (old)
			tell_changes(&task->sources->catalog, old, &plan, notes);
		*vec_push(lock) = take(plan);
	}
	return 0;
}
