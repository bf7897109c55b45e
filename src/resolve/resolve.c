#include "resolve/solver.h"

static bool is_borrowed(const struct solver *solver, const char *name)
{
	int library = library_find(name);

	if (!solver->held->base)
		return false;
	if (library >= 0)
		return solver->held->libraries[library].count &&
		       !components_find(&solver->held->components, name);
	return solver->problem->borrowed && strv_has(solver->problem->borrowed, name);
}

void solver_wishes(const struct solver *solver, struct version cuda, struct components *wanted)
{
	const struct request *request = solver->problem->request;
	const struct plan *held = solver->held;
	struct request own = *request;
	bool same_release = held->cuda.count && !version_compare(held->cuda, cuda);

	/* The base already provides the profile. */
	if (held->base) {
		own.profile = PROFILE_NONE;
		own.runtime = false;
	}
	contents_expand(solver->catalog, &own, cuda, wanted);
	/* By index, because the list grows as dependencies are added. */
	for (size_t i = 0; i < wanted->len; i++) {
		struct component wish = wanted->items[i];
		scoped(strv) needs = {0};

		if (!(same_release && components_find(&held->components, wish.name)) &&
		    !is_borrowed(solver, wish.name))
			strv_split(&needs, catalog_cell(solver->catalog, wish.name, "needs"), " ");
		vec_each (name, &needs)
			if (!strv_has(&request->without, *name) && !is_borrowed(solver, *name))
				request_wish(wanted, *name, wish.libraries_only, request->with_static);
	}
}

int solver_keep(const struct solver *solver, const struct component *wish, struct error *err)
{
	bool serves = false;

	vec_each (held, &solver->held->components) {
		if (!text_is(held->name, wish->name))
			continue;

		const struct source_kind *kind = source_kind_of(held);
		struct component *kept = components_add_part(&solver->plan->components, held, wish);
		bool gains_static = wish->with_static && !held->with_static;

		if (gains_static && kind->statics == STATICS_NONE) {
			error_set(err, "this %s came from a source that has no static libraries", held->name);
			return error_hint(err, "install from another source, with a different --name");
		}
		/* conda's cudatoolkit has only shared libraries. */
		kept->libraries_only |= held->libraries_only && text_is(held->name, "toolkit") &&
					held->format != FORMAT_RUNFILE;
		serves = !gains_static || kind->statics == STATICS_INSIDE;
		kept->with_static &= serves;
	}
	return serves;
}

int solver_ask(struct source *source, const struct query *query, struct components *offered,
	       struct error *err)
{
	scoped(components) wanted = {0};
	struct query own = *query;

	vec_each (wish, query->wanted) {
		const struct component *held = components_find(query->held, wish->name);

		if (wish->with_static && !held && source->kind->statics == STATICS_NONE)
			return error_of(err, ERROR_MISSING, "%s has no static libraries", source->shown);
		/*
		 * Another kind of source has a different build, which cannot be mixed with the installed one.
		 */
		if (!held || source_kind_of(held) == source->kind)
			components_add(&wanted, wish);
	}
	own.wanted = &wanted;
	return wanted.len ? source->kind->offer(source, &own, offered, err) : 0;
}

void solver_take(const struct solver *solver, const struct components *offered)
{
	vec_each (archive, offered) {
		struct component *same = components_find_same(&solver->plan->components, archive);

		if (same)
			same->with_static |= archive->with_static;
		else
			components_add(&solver->plan->components, archive);
	}
}

static int check_held(const struct solver *solver, struct error *err)
{
	vec_each (held, &solver->held->components)
		if (!table_find(solver->catalog, held->name) || !source_kind_of(held))
			return error_set(
				err,
				"the lock or the receipt has %s from %s, which this cudaenv does not install",
				held->name, held->location);
	return 0;
}

static int solve_libraries(const struct solver *solver, struct error *err)
{
	scoped(components) wanted = {0};

	solver_wishes(solver, solver->plan->cuda, &wanted);
	library_each (i) {
		const struct component *wish = components_find(&wanted, library_table[i].component);

		if (is_borrowed(solver, library_table[i].component))
			solver->plan->libraries[i] = solver->held->libraries[i];
		if (wish && solve_library(solver, wish, err) < 0)
			return -1;
	}
	return 0;
}

static int solve(const struct problem *problem, struct plan *plan, struct strv *notes, struct error *err)
{
	static const struct plan nothing;
	struct solver solver = {
		problem, &problem->sources->catalog, problem->held ?: &nothing, problem->platform, plan,
		notes};

	request_copy(&plan->request, problem->request);
	components_clear(&plan->request.implied);
	if (check_held(&solver, err) < 0 || solve_toolkit(&solver, err) < 0)
		return -1;
	if (problem->toolkit_only)
		return 0;
	if (solve_libraries(&solver, err) < 0 ||
	    (problem->compat_if_needed && solve_compat(&solver, err) < 0))
		return -1;
	components_sort(&plan->components);

	auto_free char *unmet = contents_unmet(solver.catalog, plan, problem->request);

	return unmet ? error_of(err, ERROR_MISSING, "CUDA %s for %s %s", version_text(plan->cuda).text,
				plan->platform, unmet)
		     : 0;
}

int resolve(const struct problem *problem, struct plan *plan, struct strv *notes, struct error *err)
{
	scoped(plan) solved = {0};
	scoped(strv) said = {0};

	if (solve(problem, &solved, &said, err) < 0)
		return -1;
	vec_each (note, &said)
		strv_add_unique(notes, *note);
	plan_clear(plan);
	*plan = take(solved);
	return 0;
}

bool resolve_may_have_left_out(const struct table *catalog, const struct plan *plan, const char *name)
{
	vec_each (archive, &plan->components) {
		const struct source_kind *kind = source_kind_of(archive);

		if (catalog_in_toolkit(catalog, archive->name) &&
		    (!kind || kind->is_complete || component_is_local(archive)))
			return false;
	}
	return !plan->base && catalog_release_has(catalog, name, plan->cuda);
}
