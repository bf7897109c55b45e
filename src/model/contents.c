#include "model/contents.h"

static bool in_profile(const struct table *catalog, const struct request *request, const char *name,
		       struct version cuda)
{
	enum profile least = catalog_profile(catalog, name, cuda);

	return least && least <= request->profile;
}

static bool in_runtime(const struct table *catalog, const struct request *request, const char *name)
{
	return request->runtime && *catalog_cell(catalog, name, "runtime");
}

static void expand_row(const struct table *catalog, const struct request *request, const char *name,
		       struct version cuda, struct components *wanted)
{
	const struct component *named = components_find(&request->with, name);
	const struct component *implied = catalog_find(catalog, &request->implied, name);
	int library = library_find(name);

	if (in_profile(catalog, request, name, cuda))
		request_wish(wanted, name, false, request->with_static);
	if (in_runtime(catalog, request, name) || (library >= 0 && request->spec.libraries[library].wanted))
		request_wish(wanted, name, true, request->with_static);
	if (named)
		request_wish(wanted, name, named->libraries_only, request->with_static);
	if (implied)
		request_wish(wanted, name, implied->libraries_only,
			     request->with_static || implied->with_static);
}

void contents_expand(const struct table *catalog, const struct request *request, struct version cuda,
		     struct components *wanted)
{
	vec_each (row, catalog)
		if (!strv_has(&request->without, row->items[0]))
			expand_row(catalog, request, row->items[0], cuda, wanted);

	/* The libraries get their headers whenever the toolkit gets its own. */
	const struct component *runtime =
		components_find(wanted, "cuda_cudart") ?: components_find(wanted, "toolkit");
	bool gains_compiler =
		components_find(wanted, "cuda_nvcc") && !components_find(&request->implied, "cuda_nvcc");

	vec_each (wish, wanted)
		if (!catalog_in_toolkit(catalog, wish->name) &&
		    (gains_compiler || !runtime || !runtime->libraries_only))
			wish->libraries_only = false;
}

static void merge_wishes(struct request *into, struct components *list, const struct components *wishes)
{
	vec_each (wish, wishes) {
		request_wish(list, wish->name, wish->libraries_only, wish->with_static);
		strv_remove(&into->without, wish->name);
	}
}

void contents_merge(const struct table *catalog, struct request *into, const struct request *newer)
{
	if (newer->spec.kind == SPEC_VERSION && *newer->spec.text)
		spec_set_cuda(&into->spec, newer->spec.cuda);
	library_each (i)
		if (newer->spec.libraries[i].wanted) {
			spec_want(&into->spec, i, newer->spec.libraries[i].version);
			strv_remove(&into->without, library_table[i].component);
		}
	for (size_t i = into->without.len; i--;)
		if (in_profile(catalog, newer, into->without.items[i], newer->spec.cuda) ||
		    in_runtime(catalog, newer, into->without.items[i]))
			strv_remove_at(&into->without, i);
	into->profile = newer->profile > into->profile ? newer->profile : into->profile;
	into->runtime |= newer->runtime;
	into->with_static |= newer->with_static;
	merge_wishes(into, &into->with, &newer->with);
	merge_wishes(into, &into->implied, &newer->implied);
	vec_each (name, &newer->without) {
		strv_add_unique(&into->without, *name);
		components_remove(&into->with, *name);
		components_remove(&into->implied, *name);
		if (library_find(*name) >= 0)
			spec_drop(&into->spec, library_find(*name));
	}
}

void contents_request_of(const struct plan *plan, struct request *request)
{
	const struct component *whole = components_find(&plan->components, "toolkit");
	bool all_static = plan->components.len;

	request_copy(request, &plan->request);
	if (!*request->spec.text)
		request->spec = plan_spec(plan);
	vec_each (held, &plan->components) {
		int library = library_find(held->name);

		all_static &= held->with_static;
		if (library >= 0 && !plan_names_library(plan, library))
			request_wish(&request->with, held->name, true, false);
		request_wish(&request->implied, held->name, held->libraries_only, held->with_static);
	}
	request->with_static |= all_static;
	/*
	 * A toolkit that came in one piece lists no components, so a profile says what to get of another
	 * release.
	 */
	if (whole && !request_has_profile(request) && !components_find(&plan->components, "cuda_cudart")) {
		request->runtime = whole->libraries_only;
		request->profile = whole->libraries_only ? PROFILE_NONE : PROFILE_DEFAULT;
	}
}

void contents_unite(const struct table *catalog, struct plan *plan, const struct plan *other)
{
	struct spec spec = plan->request.spec;

	vec_each (archive, &other->components) {
		struct component *same = components_find_same(&plan->components, archive);

		if (!same)
			same = components_add(&plan->components, archive);
		same->with_static |= archive->with_static;
		same->libraries_only &= archive->libraries_only;
	}
	library_each (i)
		if (!plan->libraries[i].count)
			plan->libraries[i] = other->libraries[i];

	scoped(request) theirs = {0};

	/* One plan's --without must not remove a component that the other plan has. */
	request_copy(&theirs, &other->request);
	for (size_t i = theirs.without.len; i--;)
		if (components_find(&plan->components, theirs.without.items[i]))
			strv_remove_at(&theirs.without, i);

	scoped(strv) ours = take(plan->request.without);

	contents_merge(catalog, &plan->request, &theirs);
	vec_each (name, &ours)
		if (!components_find(&plan->components, *name))
			strv_add_unique(&plan->request.without, *name);
	plan->request.spec = spec;
}

/*
 * A runfile before 11.0 is one piece with everything, and conda's cudatoolkit is one with all shared
 * libraries.
 */
static const struct component *find_undivided(const struct table *catalog, const struct plan *plan,
					      const char *name)
{
	const struct component *whole = components_find(&plan->components, "toolkit");

	if (!whole || !catalog_in_toolkit(catalog, name) || !catalog_profile(catalog, name, plan->cuda))
		return NULL;
	if (whole->format == FORMAT_RUNFILE)
		return plan->cuda.part[0] < 11 ? whole : NULL;
	return *catalog_cell(catalog, name, "runtime") || text_after(name, "lib") ? whole : NULL;
}

bool contents_hold(const struct table *catalog, const struct plan *plan, const struct component *wish)
{
	const struct component *held = catalog_find(catalog, &plan->components, wish->name)
					       ?: find_undivided(catalog, plan, wish->name);

	return held && (wish->libraries_only || !held->libraries_only) &&
	       (!wish->with_static || held->with_static);
}

static char *unmet_profile(const struct table *catalog, const struct plan *plan,
			   const struct request *request)
{
	const struct request *answered = &plan->request;

	if (request->profile > answered->profile ||
	    (request->runtime && !answered->runtime && answered->profile < PROFILE_DEFAULT))
		return xstrdup("has a smaller profile");
	vec_each (name, &answered->without)
		if (!strv_has(&request->without, *name) &&
		    (in_profile(catalog, request, *name, plan->cuda) || in_runtime(catalog, request, *name)))
			return xasprintf("has no %s", catalog_short_name(catalog, *name));
	return NULL;
}

static char *unmet_versions(const struct plan *plan, const struct spec *spec)
{
	if (spec->kind == SPEC_VERSION && !version_matches(plan->cuda, spec->cuda))
		return xasprintf("is CUDA %s", version_text(plan->cuda).text);
	library_each (i)
		if (spec->libraries[i].wanted &&
		    !(plan->libraries[i].count &&
		      version_matches(plan->libraries[i], spec->libraries[i].version)))
			return xasprintf("has no %s%s%s", library_table[i].title,
					 spec->libraries[i].version.count ? " " : "",
					 version_text(spec->libraries[i].version).text);
	return NULL;
}

char *contents_unmet(const struct table *catalog, const struct plan *plan, const struct request *request)
{
	vec_each (wish, &request->with)
		if (!contents_hold(catalog, plan, wish))
			return xasprintf("has no component %s", wish->name);
	vec_each (name, &request->without) {
		if (find_undivided(catalog, plan, *name))
			return xasprintf("is not split into components, so %s cannot be left out",
					 catalog_short_name(catalog, *name));
		/*
		 * The plan does not list the components of its base, so only its request shows that one is
		 * absent.
		 */
		if (components_find(&plan->components, *name) ||
		    (plan->base && !strv_has(&plan->request.without, *name)))
			return xasprintf("has %s", catalog_short_name(catalog, *name));
	}
	vec_each (held, &plan->components)
		if (request->with_static && !held->with_static)
			return xasprintf("lacks the static libraries of %s",
					 catalog_short_name(catalog, held->name));
	if (request->with_static && (plan->base || !plan->components.len) && !plan->request.with_static)
		return xstrdup("lacks the static libraries");
	return unmet_versions(plan, &request->spec) ?: unmet_profile(catalog, plan, request);
}

bool contents_meet(const struct table *catalog, const struct plan *plan, const struct request *request)
{
	auto_free char *unmet = contents_unmet(catalog, plan, request);

	return !unmet;
}

char *contents_lost(const struct table *catalog, const struct plan *old, const struct plan *plan)
{
	scoped(strv) lost = {0};
	bool loses_static = false;

	library_each (i)
		if (old->libraries[i].count && !plan->libraries[i].count)
			strv_add(&lost, library_table[i].title);
	vec_each (held, &old->components) {
		struct component wish = {.name = held->name, .libraries_only = held->libraries_only};

		loses_static |= held->with_static && !plan->request.with_static;
		/* Releases move files between the compiler's components, so only nvcc is compared. */
		if (catalog_in_toolkit(catalog, held->name) && !plan->base &&
		    (catalog_profile(catalog, held->name, old->cuda) != PROFILE_COMPILER ||
		     text_is(held->name, "cuda_nvcc")) &&
		    !contents_hold(catalog, plan, &wish))
			strv_add_unique(&lost, catalog_short_name(catalog, held->name));
	}
	if (loses_static)
		strv_add(&lost, "the static libraries");
	return strv_join(&lost, ", ");
}
