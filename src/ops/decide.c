#include "ops/decide.h"
#include "ops/from_store.h"
#include "ops/local_files.h"
#include "select/forward_compat.h"

struct decision {
	struct context *context;
	const struct workspace *workspace;
	const struct order *order;
	struct start start;
	struct strv notes;
};

static void decision_clear(struct decision *decision)
{
	start_clear(&decision->start);
	strv_clear(&decision->notes);
}

static struct problem problem_of(const struct decision *decision)
{
	const struct start *start = &decision->start;
	const struct order *order = decision->order;
	bool is_for_here = order->target == INTO_ROOT || (order->target == INTO_TREE && !order->platform);

	return (struct problem){.request = &start->request,
				.held = &start->held,
				.sources = &decision->context->sources,
				.platform = decision->order->platform,
				.machine = is_for_here ? &decision->context->machine : NULL,
				.borrowed = &start->borrowed,
				.upgrade = decision->order->upgrade,
				.fills_profile = request_has_profile(&decision->order->request),
				/* A stand-alone tree may be for any machine. */
				.compat_if_needed = order->target == INTO_ROOT};
}

/* A lock names no source. Its archives come from the first of the user's sources that can provide them. */
static void name_sources(const struct sources *sources, struct plan *plan)
{
	vec_each (archive, &plan->components) {
		const struct source *source = sources_find(sources, archive);

		if (!archive->url && source)
			archive->url = source_shown_address(source, archive);
		if (!plan->source && catalog_in_toolkit(&sources->catalog, archive->name))
			plan->source = source ? xstrdup(source->shown) : source_name_of(archive);
	}
	if (!plan->source || !*plan->source)
		text_replace(&plan->source, xstrdup("lock"));
}

/* A local file can be identified and checked for compatibility only once the toolkit is known. */
static int take_files(struct decision *decision, struct error *err)
{
	struct start *start = &decision->start;
	struct problem problem = problem_of(decision);
	scoped(plan) toolkit = {0};
	scoped(plan) files = {0};

	problem.toolkit_only = true;
	if (resolve(&problem, &toolkit, &decision->notes, err) < 0 ||
	    local_libraries(decision->workspace, &decision->context->sources, decision->order, &toolkit,
			    &files, err) < 0)
		return -1;
	library_each (i) {
		const char *name = library_table[i].component;
		const struct component *given = components_find(&files.components, name),
				       *locked = components_find(&start->held.components, name);
		struct version asked = decision->order->request.spec.libraries[i].version;

		if (!given)
			continue;
		if (version_compare_shared(files.libraries[i], asked) != 0)
			return error_set(err, "'%s' is %s %s, not %s", given->location,
					 library_table[i].title, version_text(files.libraries[i]).text,
					 version_text(asked).text);
		if (decision->order->lock && locked && !components_find_same(&files.components, locked) &&
		    components_find(&lockfile_plan(decision->order->lock, toolkit.platform)->components,
				    name))
			return error_set(err, "'%s' is not the %s that the lock has", given->location,
					 library_table[i].title);
		components_remove(&start->held.components, name);
		components_add_named(&start->held.components, &files.components, name);
		start->held.libraries[i] = files.libraries[i];
		strv_remove(&start->request.without, name);
		if (library_table[i].always_named || start->request.spec.libraries[i].wanted)
			spec_want(&start->request.spec, i, files.libraries[i]);
		else
			request_wish(&start->request.with, name, true, false);
	}
	return 0;
}

static int make_plan(struct decision *decision, struct plan *plan, struct error *err)
{
	const struct order *order = decision->order;
	struct sources *sources = &decision->context->sources;
	struct start *start = &decision->start;

	if (order->runfile &&
	    local_runfile(decision->workspace, sources, order, &start->request, &start->held, err) < 0)
		return -1;
	if (start->held.source && !sources->named)
		sources_put_first(sources, start->held.source);
	if (order->lock)
		name_sources(sources, &start->held);
	if (order_has_files(order) && take_files(decision, err) < 0)
		return -1;

	struct problem problem = problem_of(decision);

	return resolve(&problem, plan, &decision->notes, err);
}

/* An existing prefix of that name keeps everything that it has. */
static int unite(struct decision *decision, const struct plan *theirs, struct plan *plan, struct error *err)
{
	const struct table *catalog = &decision->context->sources.catalog;
	struct start *start = &decision->start;
	struct problem problem = problem_of(decision);

	plan_copy(&start->held, plan);
	contents_unite(catalog, &start->held, theirs);
	contents_request_of(&start->held, &start->request);
	contents_merge(catalog, &start->request,
		       &(struct request){.without = decision->order->request.without});
	problem.upgrade = false;
	return resolve(&problem, plan, &decision->notes, err);
}

/* The host compiler and the fix-ups are settings of the prefix, and a new one inherits the host compiler. */
static void inherit_settings(const struct decision *decision, struct target *target)
{
	const struct receipt *old =
		target->existing.name ? &target->existing.receipt : &decision->start.prefix.receipt;
	struct receipt *receipt = &target->receipt;

	if (old->host_compiler_named ||
	    !version_compare_shared(version_cut(old->plan.cuda, 2), receipt->plan.cuda)) {
		receipt->host_compiler = xstrdup(old->host_compiler);
		receipt->host_compiler_named = old->host_compiler_named;
	}
	receipt->no_fixups = decision->order->no_fixups ||
			     ((target->existing.name || decision->order->upgrade) && old->no_fixups);
	if (!target->existing.name)
		return;
	receipt_copy_environment(receipt, old);
	receipt->installed = old->installed;
	strv_add_all(&receipt->fixups, (const char *const *)old->fixups.items);
}

static bool would_gain_compat(const struct plan *plan)
{
	return !components_find(&plan->components, FORWARD_COMPAT_COMPONENT) &&
	       !strv_has(&plan->request.without, FORWARD_COMPAT_COMPONENT) &&
	       machine_needs_compat(plan->cuda);
}

/*
 * If the profile is requested again and the original sources lacked part of it, complete it from the current
 * sources.
 */
static bool may_fill_profile(const struct table *catalog, const struct order *order, const struct plan *plan)
{
	scoped(components) wanted = {0};

	contents_expand(catalog, &order->request, plan->cuda, &wanted);
	vec_each (wish, &wanted)
		if (!contents_hold(catalog, plan, wish) &&
		    resolve_may_have_left_out(catalog, plan, wish->name))
			return true;
	return false;
}

int decide(struct context *context, const struct workspace *workspace, const struct order *order,
	   struct target *target, struct error *err)
{
	const struct roots *roots = order->target == INTO_ROOT ? context->roots : NULL;
	scoped(decision) decision = {context, workspace, order};
	scoped(destination) place = {0};
	struct start *start = &decision.start;
	struct plan *plan = &target->receipt.plan;

	if (place_start(roots, &context->sources.catalog, order, start, err) < 0 ||
	    from_store_plan(context, order, &start->held, err) < 0)
		return -1;
	target->is_foreign = start->serves && place_is_foreign(roots, &start->prefix);
	if (target->is_foreign || (start->serves && !would_gain_compat(&start->held) &&
				   !may_fill_profile(&context->sources.catalog, order, &start->held))) {
		*plan = take(start->held);
		place.name = xstrdup(start->prefix.name);
		place.existing = take(start->prefix);
	} else if (make_plan(&decision, plan, err) < 0 ||
		   place_choose(roots, order, start, plan, &place, err) < 0 ||
		   (place.must_unite && unite(&decision, &place.existing.receipt.plan, plan, err) < 0)) {
		return -1;
	}
	vec_each (note, &decision.notes)
		report(context->reporter, "note: %s", *note);
	target->name = take(place.name);
	target->existing = take(place.existing);
	inherit_settings(&decision, target);
	return 0;
}

void target_clear(struct target *target)
{
	free(take(target->name));
	receipt_clear(&target->receipt);
	prefix_clear(&target->existing);
}
