/* One library's part of a plan: the newest version that the request allows and this machine can run. */
#include "resolve/release.h"
#include "resolve/solver.h"

struct search {
	const struct solver *solver;
	const struct component *wish;
	int library;
	struct version asked;
	struct version version; /* of `offered` */
	struct components offered;
	bool fits;
	int least_gcc; /* the gcc whose libstdc++ `offered` may need; 0 if this system's is new enough */
	char *misfit;  /* why the newest version for this toolkit was skipped */
};

static void search_clear(struct search *search)
{
	components_clear(&search->offered);
	free(search->misfit);
}

static int ask_release(struct source *source, const struct search *search, const char *label, bool names_only,
		       struct components *offered, struct error *err)
{
	const struct solver *solver = search->solver;
	struct query query = {library_table[search->library].name,
			      label,
			      version_cut(version_of(label), 3),
			      solver->plan->cuda,
			      solver->platform,
			      &(struct components){.items = (struct component *)search->wish, .len = 1},
			      &solver->plan->components,
			      names_only};

	return solver_ask(source, &query, offered, err);
}

/* The gcc whose libstdc++ the archives need, or 0 if the system's is new enough. */
static int lacking_gcc(const struct solver *solver, const struct components *offered)
{
	int least = 0;

	vec_each (archive, offered)
		least = archive->least_gcc > least ? archive->least_gcc : least;

	int system = least && platform_is_native(solver->platform) ? machine_libstdcxx() : 0;

	return system && system < least ? least : 0;
}

/* In case nothing fits, keeps the newest build, or else the build that needs the oldest libstdc++. */
static int try_release(struct source *source, const char *label, void *context, struct error *err)
{
	struct search *search = context;
	const struct solver *solver = search->solver;
	struct machine *machine = platform_is_native(solver->platform) ? solver->problem->machine : NULL;
	struct version version = version_cut(version_of(label), 3);
	scoped(components) offered = {0};

	if (machine && machine_ask(machine, err) < 0)
		return -1;

	auto_free char *misfit =
		machine ? compat_library_problem(&machine->compat, &machine->driver, search->library, version,
						 solver->plan->cuda)
			: NULL;

	if (misfit && search->misfit)
		return 0;
	if (ask_release(source, search, label, false, &offered, err) < 0)
		return -1;

	int least_gcc = lacking_gcc(solver, &offered);

	if (!offered.len || (search->least_gcc && least_gcc >= search->least_gcc))
		return 0;
	if (least_gcc && !misfit)
		misfit = xasprintf(
			"%s's %s %s may need the libstdc++ of gcc %d, and this system's is from gcc %d",
			source->shown, library_table[search->library].title, version_text(version).text,
			least_gcc, machine_libstdcxx());
	components_clear(&search->offered);
	search->offered = take(offered);
	search->version = version;
	search->least_gcc = least_gcc;
	search->fits = !misfit;
	if (misfit) {
		text_replace(&search->misfit, take(misfit));
		return 0;
	}
	if (search->misfit)
		strv_add_owned(solver->notes, xasprintf("%s; using %s from %s", search->misfit,
							version_text(version).text, source->shown));
	return 1;
}

static int no_such_library(struct source *source, const struct search *search, const struct strv *labels,
			   struct error *err)
{
	const struct library *library = &library_table[search->library];
	const struct solver *solver = search->solver;
	scoped(strv) serving = {0};

	vec_each (label, labels) {
		scoped(components) offered = {0};

		if (!version_matches(version_of(*label), search->asked) &&
		    ask_release(source, search, *label, true, &offered, err) < 0)
			return -1;
		if (offered.len)
			strv_add_unique(&serving, version_text(version_cut(version_of(*label), 3)).text);
	}

	auto_free char *list = strv_join(&serving, ", ");

	error_of(err, ERROR_MISSING, "%s has no %s%s%s for CUDA %s on %s%s%s", source->shown, library->title,
		 search->asked.count ? " " : "", version_text(search->asked).text,
		 version_text(solver->plan->cuda).text, solver->platform->name,
		 serving.len ? "; for that CUDA it has " : "", list);
	if (library->download)
		return error_hint(err, "download its tarball from %s, and pass it as --with FILE",
				  library->download);
	return serving.len ? -1
			   : error_hint(err, "add another source with --source (nvidia, conda or pypi), or "
					     "pass a file that you have downloaded");
}

static int ask(struct source *source, void *context, struct error *err)
{
	struct search *search = context;
	const struct library *library = &library_table[search->library];
	scoped(strv) labels = {0};

	if (release_find(source, library->name, search->asked, search->solver->platform, try_release, search,
			 &labels, err) < 0)
		return -1;
	/* Another source may have a build that works with an older libstdc++. */
	return search->offered.len ? !search->least_gcc : no_such_library(source, search, &labels, err);
}

static int ask_sources(struct search *search, struct version asked, struct error *err)
{
	struct question question = {ask, search,
				    .complete_last = library_table[search->library].manifests_last};

	search->asked = asked;
	if (sources_ask(search->solver->problem->sources, question, err) < 0 || !search->offered.len)
		return -1;
	if (search->least_gcc)
		strv_add_owned(search->solver->notes,
			       xasprintf("%s, but no source has a build for an older libstdc++; the source "
					 "pypi has NVIDIA's own build",
					 search->misfit));
	return 0;
}

/*
 * Whether the installed library has a version that the request allows, and is built for the plan's toolkit.
 */
static bool held_serves(const struct search *search, struct version asked)
{
	const struct plan *held = search->solver->held, *plan = search->solver->plan;
	struct version version = held->libraries[search->library];

	return version_matches(version, asked) &&
	       (components_find(&held->components, search->wish->name) || (held->base && version.count)) &&
	       (!held->cuda.count || compat_build_serves(version_cut(held->cuda, 2), plan->cuda, version));
}

int solve_library(const struct solver *solver, const struct component *wish, struct error *err)
{
	scoped(search) search = {solver, wish, library_find(wish->name)};
	struct version asked = solver->problem->request->spec.libraries[search.library].version;
	struct version held = solver->held->libraries[search.library];
	struct version *chosen = &solver->plan->libraries[search.library];
	const struct component *archive = components_find(&solver->held->components, wish->name);
	bool keeps = held_serves(&search, asked), upgrade = solver->problem->upgrade;

	/* An upgrade keeps a library from the user's own file, unless the spec names a version for it. */
	if (keeps && upgrade && (asked.count || !archive || !component_is_local(archive))) {
		if (ask_sources(&search, asked, err) < 0 && err->kind != ERROR_MISSING)
			return -1;
		keeps = !search.fits || version_compare(search.version, held) <= 0;
	}
	if (keeps) {
		int whole = archive ? solver_keep(solver, wish, err) : 1;

		*chosen = held;
		components_clear(&search.offered);
		if (whole)
			return whole < 0 ? -1 : 0;
		asked = held;
	}

	bool prefers = !keeps && !upgrade && held.count && version_matches(held, asked);

	if (prefers && ask_sources(&search, held, err) < 0 && err->kind != ERROR_MISSING)
		return -1;
	if (!search.offered.len && ask_sources(&search, asked, err) < 0)
		return -1;
	*chosen = search.version;
	solver_take(solver, &search.offered);
	return 0;
}
