/* The toolkit's part of a plan: its release, and each component from the first source that has it. */
#include "resolve/release.h"
#include "resolve/solver.h"
#include "select/forward_compat.h"

struct search {
	struct solver *solver;
	struct components lacking;
	const struct source *last; /* that answered */
};

static void search_clear(struct search *search)
{
	components_clear(&search->lacking);
}

static void toolkit_wishes(const struct solver *solver, struct version cuda, struct components *wanted)
{
	scoped(components) all = {0};

	solver_wishes(solver, cuda, &all);
	vec_each (wish, &all)
		if (catalog_in_toolkit(solver->catalog, wish->name))
			components_add(wanted, wish);
}

/*
 * A missing required component is an error. A profile's other components are left out if no source has them.
 */
static bool is_required(const struct search *search, const struct component *wish)
{
	const struct solver *solver = search->solver;
	const struct request *request = solver->problem->request;
	scoped(components) wanted = {0};

	if (components_find(&request->with, wish->name) ||
	    components_find(&solver->plan->components, wish->name))
		return true;
	if (search->last && search->last->kind->is_complete)
		return false;
	if (text_is(wish->name, "cuda_nvcc"))
		return true;
	solver_wishes(solver, solver->plan->cuda, &wanted);
	vec_each (other, &wanted)
		if (!catalog_in_toolkit(solver->catalog, other->name) &&
		    text_matches(wish->name, catalog_cell(solver->catalog, other->name, "needs")))
			return true;
	return false;
}

static const struct component *find_required(const struct search *search)
{
	vec_each (wish, &search->lacking)
		if (is_required(search, wish))
			return wish;
	return NULL;
}

/* Removes from `lacking` what the plan has now, and what an authoritative source shows not to exist. */
static void review(struct search *search)
{
	scoped(components) before = take(search->lacking);
	const struct solver *solver = search->solver;
	bool has_nvcc = components_find(&solver->plan->components, "cuda_nvcc");

	vec_each (wish, &before) {
		/* Sources divide the compiler differently, so all of it comes from one. */
		bool is_compiler =
			catalog_profile(solver->catalog, wish->name, solver->plan->cuda) == PROFILE_COMPILER;

		if (contents_hold(solver->catalog, solver->plan, wish))
			continue;
		if (is_required(search, wish) ||
		    !(search->last->kind->is_complete || (is_compiler && has_nvcc)))
			components_add(&search->lacking, wish);
	}
}

/* Returns 1 if the release has any of what is wanted. */
static int try_release(struct source *source, const char *label, void *context, struct error *err)
{
	struct search *search = context;
	struct solver *solver = search->solver;
	struct plan *plan = solver->plan;
	struct version release = version_cut(version_of(label), 3);
	scoped(components) wanted = {0};
	scoped(components) offered = {0};
	struct query query = {"cuda",
			      label,
			      release,
			      release,
			      solver->platform ?: platform_of_machine(release.part[0]),
			      &wanted,
			      &plan->components};

	if (plan->cuda.count)
		components_add_named(&wanted, &search->lacking, NULL);
	else
		toolkit_wishes(solver, release, &wanted);
	if (solver_ask(source, &query, &offered, err) < 0)
		return -1;
	if (!offered.len)
		return plan->cuda.count ? release_exists(source, label, query.platform, err) : 0;
	if (!plan->cuda.count) {
		plan->cuda = release;
		plan->platform = xstrdup(query.platform->name);
		solver->platform = query.platform;
		search->lacking = take(wanted);
	}
	if (!plan->source)
		plan->source = xstrdup(source->shown);
	solver_take(solver, &offered);
	return 1;
}

/* Parts from two kinds of source need only be of one minor. */
static bool mixes_kinds(const struct plan *plan, const struct source *source)
{
	vec_each (archive, &plan->components)
		if (component_is_local(archive) || source_kind_of(archive) == source->kind)
			return false;
	return plan->components.len;
}

static bool may_have(const struct source_kind *kind, const struct table *catalog, const char *name)
{
	return !kind->catalog_column || *catalog_cell(catalog, name, kind->catalog_column);
}

static bool may_have_any(const struct source *source, const struct components *wishes)
{
	vec_each (wish, wishes)
		if (may_have(source->kind, &source->owner->catalog, wish->name))
			return true;
	return false;
}

static int ask(struct source *source, void *context, struct error *err)
{
	struct search *search = context;
	const struct solver *solver = search->solver;
	const struct plan *plan = solver->plan;
	struct version asked = plan->cuda.count ? plan->cuda : solver->problem->request->spec.cuda;
	bool extends = plan->cuda.count;

	/* Whatever else it says, such as that it lacks this CUDA, is not the reason. */
	if (extends && find_required(search) && !may_have_any(source, &search->lacking))
		return 0;
	if (source->kind->knows_minors && asked.count > 2 && !extends) {
		error_of(err, ERROR_MISSING,
			 "%s has only X.Y versions, so it cannot provide the exact release %s", source->shown,
			 version_text(asked).text);
		return error_hint(err, "ask for %s", version_text(version_cut(asked, 2)).text);
	}
	if (source->kind->knows_minors)
		asked = version_cut(asked, 2);

	int result = release_find_toolkit(source, asked, solver->platform, try_release, search, err);

	if (result < 0 && err->kind == ERROR_MISSING && asked.count > 2 && mixes_kinds(plan, source))
		result = release_find_toolkit(source, version_cut(asked, 2), solver->platform, try_release,
					      search, err);
	if (result < 0)
		return err->kind == ERROR_MISSING && extends && plan->source &&
				       !text_is(plan->source, source->shown)
			       ? error_wrap(err, "cannot add to CUDA %s, which came from %s",
					    version_text(plan->cuda).text, plan->source)
			       : -1;
	search->last = source;
	review(search);
	vec_each (wish, &search->lacking)
		if (catalog_release_has(solver->catalog, wish->name, plan->cuda))
			return 0;
	return !find_required(search);
}

static void note_left_out(const struct search *search)
{
	const struct solver *solver = search->solver;
	scoped(strv) names = {0};

	vec_each (wish, &search->lacking)
		if (catalog_release_has(solver->catalog, wish->name, solver->plan->cuda))
			strv_add(&names, catalog_short_name(solver->catalog, wish->name));

	auto_free char *list = strv_join(&names, ", ");

	if (names.len)
		strv_add_owned(solver->notes,
			       xasprintf("no source has these parts of CUDA %s, which are left out: %s",
					 version_text(solver->plan->cuda).text, list));
}

/* `err` holds why a source could not answer, if one could not. */
static int explain_missing(const struct search *search, const char *name, struct error *err)
{
	const struct solver *solver = search->solver;
	const struct plan *plan = solver->plan;
	const char *short_name = catalog_short_name(solver->catalog, name);
	struct error other = *err;
	scoped(strv) asked = {0};
	bool any_could = false;

	vec_each (source, solver->problem->sources) {
		if (!source->unreachable)
			strv_add(&asked, source->shown);
		any_could |= may_have(source->kind, solver->catalog, name);
	}

	auto_free char *list = strv_join(&asked, " or ");

	if (!any_could) {
		error_of(err, ERROR_MISSING, "%s is not available from %s, for any CUDA version", short_name,
			 list);
		return error_hint(err, "NVIDIA's archives have it: add --source nvidia, or name a mirror");
	}
	if (search->last && search->last->kind->is_complete)
		error_of(err, other.kind, "CUDA %s has no component %s for %s at %s",
			 version_text(plan->cuda).text, name, plan->platform, search->last->shown);
	else
		error_of(err, other.kind, "%s for CUDA %s on %s is not available from %s", short_name,
			 version_text(plan->cuda).text, plan->platform, list);
	return error_hint(err, "%s%s%s", other.message, *other.hint ? "; " : "", other.hint);
}

static int ask_sources(struct search *search, struct error *err)
{
	const struct solver *solver = search->solver;
	const struct plan *plan = solver->plan;
	struct question question = {ask, search,
				    !plan->cuda.count && solver->problem->request->spec.cuda.count > 2};

	if (sources_ask(solver->problem->sources, question, err) < 0)
		return -1;
	if (!find_required(search)) {
		note_left_out(search);
		return 0;
	}
	return explain_missing(search, find_required(search)->name, err);
}

/* A profile's component that was asked for before and is not held is one that the release lacks, or that the
 * sources of that time did. */
static bool was_asked_before(const struct solver *solver, const struct components *before,
			     const struct component *wish)
{
	const struct component *asked = components_find(before, wish->name);

	return asked && (wish->libraries_only || !asked->libraries_only) &&
	       !components_find(&solver->problem->request->with, wish->name) &&
	       !(solver->problem->fills_profile &&
		 resolve_may_have_left_out(solver->catalog, solver->held, wish->name));
}

static int go_on_from_held(struct search *search, struct error *err)
{
	struct solver *solver = search->solver;
	const struct plan *held = solver->held;
	const struct component *runfile = components_find(&held->components, "toolkit");
	struct plan *plan = solver->plan;
	scoped(request) answered = {0};
	scoped(components) before = {0};
	scoped(components) wanted = {0};

	if (!solver->platform && platform_find(held->platform, &solver->platform, err) < 0)
		return -1;
	plan->cuda = held->cuda;
	plan->platform = xstrdup(solver->platform->name);
	plan->source = xstrdup(held->source);
	plan->base = xstrdup(held->base);
	contents_request_of(held, &answered);
	contents_expand(solver->catalog, &answered, held->cuda, &before);
	toolkit_wishes(solver, held->cuda, &wanted);
	vec_each (wish, &wanted) {
		int kept = solver_keep(solver, wish, err);

		if (kept < 0)
			return -1;
		if (kept || contents_hold(solver->catalog, plan, wish) ||
		    (!components_find(&held->components, wish->name) &&
		     was_asked_before(solver, &before, wish)))
			continue;
		/* Which components a runfile has shows only when it is unpacked. */
		if (runfile && runfile->format == FORMAT_RUNFILE &&
		    catalog_profile(solver->catalog, wish->name, held->cuda))
			components_add_part(&plan->components, runfile, wish);
		else if (!text_is(wish->name, "toolkit") || !held->components.len)
			components_add(&search->lacking, wish);
	}
	return search->lacking.len ? ask_sources(search, err) : 0;
}

static struct version newest_version(const struct components *archives, const char *name)
{
	struct version newest = {0};

	vec_each (archive, archives)
		if (text_is(archive->name, name) && version_compare(version_of(archive->version), newest) > 0)
			newest = version_of(archive->version);
	return newest;
}

static bool is_newer(const struct plan *plan, const struct plan *held)
{
	int order = version_compare_shared(plan->cuda, held->cuda);

	vec_each (archive, &plan->components)
		if (!order && version_compare_shared(version_of(archive->version),
						     newest_version(&held->components, archive->name)) > 0)
			return true;
	return order > 0;
}

int solve_toolkit(struct solver *solver, struct error *err)
{
	scoped(search) search = {solver};
	struct plan *plan = solver->plan;

	if (solver->held->cuda.count && !solver->problem->upgrade)
		return go_on_from_held(&search, err);
	if (ask_sources(&search, err) < 0)
		return -1;
	if (!solver->held->cuda.count || is_newer(plan, solver->held))
		return 0;
	components_clear(&plan->components);
	components_clear(&search.lacking);
	strv_clear(solver->notes);
	free(take(plan->platform));
	free(take(plan->source));
	return go_on_from_held(&search, err);
}

int solve_compat(struct solver *solver, struct error *err)
{
	struct plan *plan = solver->plan;
	scoped(request) request = {0};
	scoped(search) search = {0};
	struct problem problem = *solver->problem;
	struct solver adding = *solver;

	if (components_find(&plan->components, FORWARD_COMPAT_COMPONENT) ||
	    !platform_is_native(solver->platform) ||
	    strv_has(&problem.request->without, FORWARD_COMPAT_COMPONENT) ||
	    !machine_needs_compat(plan->cuda) || (plan->base && forward_compat_release(plan->base).count))
		return 0;
	request_wish(&request.with, FORWARD_COMPAT_COMPONENT, false, plan->request.with_static);
	problem.request = &request;
	adding.problem = &problem;
	search.solver = &adding;
	components_add_named(&search.lacking, &request.with, NULL);

	int result = ask_sources(&search, err);

	if (result < 0 && err->kind == ERROR_INTERRUPTED)
		return -1;
	strv_add_owned(
		solver->notes,
		xasprintf(
			"the driver %s is older than CUDA %s%s%s",
			forward_compat_driver_text(forward_compat_kernel_driver()).text,
			version_text(plan->cuda).text,
			result < 0
				? ", and NVIDIA's compat libraries would fix that, but "
				: ", so NVIDIA's compat libraries are added; --without compat prevents this",
			result < 0 ? err->message : ""));
	return 0;
}
