/* What an install starts from: a lock, a prefix that matches, or the same toolkit with other libraries. */
#include "base/path.h"
#include "host/platform.h"
#include "resolve/base.h"
#include "resolve/place.h"

struct starting {
	const struct roots *roots;
	const struct table *catalog;
	const struct order *order;
	struct start *start;
};

bool order_has_files(const struct order *order)
{
	return order->cudnn_files.len || order->library_files.len;
}

void order_clear(struct order *order)
{
	request_clear(&order->request);
	strv_clear(&order->cudnn_files);
	strv_clear(&order->library_files);
}

/* Merges the request of `held` with the order's. */
static void merge_requests(const struct starting *state)
{
	struct start *start = state->start;

	contents_request_of(&start->held, &start->request);
	contents_merge(state->catalog, &start->request, &state->order->request);
}

static bool serves(const struct starting *state, const struct prefix *prefix)
{
	const struct order *order = state->order;

	return !order->name && !order_has_files(order) && !order->upgrade &&
	       !(place_is_foreign(state->roots, prefix) && (order->host_compiler || order->no_fixups)) &&
	       contents_meet(state->catalog, &prefix->receipt.plan, &order->request);
}

static int start_from_lock(const struct starting *state, struct error *err)
{
	const struct order *order = state->order;
	const struct platform *platform =
		order->platform ?: platform_of_machine(order->lock->items->cuda.part[0]);
	const struct plan *locked = lockfile_plan(order->lock, platform->name);
	struct start *start = state->start;
	struct spec exact = plan_spec(order->lock->items);

	if (!locked) {
		error_set(err, "the lock has no archives for %s", platform->name);
		return error_suggest(err, "cudaenv lock --platform %s", platform->name);
	}
	if (state->roots && prefix_match(state->roots, &exact, order->lock, &start->prefix, err) < 0)
		return -1;
	if (start->prefix.name) {
		start->serves = serves(state, &start->prefix);
		start->in_place = !order->name && !place_is_foreign(state->roots, &start->prefix);
	}
	plan_copy(&start->held, start->serves || start->in_place ? &start->prefix.receipt.plan : locked);
	merge_requests(state);
	return 0;
}

/*
 * Finds the installed toolkit with the most of the spec's libraries. The new prefix uses the same release, so
 * that projects which select that toolkit do not move to another release.
 */
static int find_sibling(const struct starting *state, struct error *err)
{
	const struct spec *asked = &state->order->request.spec;
	struct spec spec = asked->kind == SPEC_NAME ? *asked : spec_of(asked->cuda, (struct version){0});

	if (prefix_match(state->roots, &spec, NULL, &state->start->prefix, err) < 0)
		return -1;
	for (int i = 0; state->start->prefix.name && spec.kind == SPEC_VERSION && i < LIBRARY_COUNT; i++) {
		struct spec closer = spec;
		scoped(prefix) match = {0};

		if (!asked->libraries[i].wanted)
			continue;
		spec_want(&closer, i, asked->libraries[i].version);
		if (prefix_match(state->roots, &closer, NULL, &match, err) < 0)
			return -1;
		if (match.name) {
			spec = closer;
			prefix_clear(&state->start->prefix);
			state->start->prefix = take(match);
		}
	}
	return 0;
}

/* A library in the old prefix's name is left out of the new prefix, unless the spec asks for it. */
static void drop_other_libraries(struct plan *held, const struct spec *asked)
{
	library_each (i)
		if (plan_names_library(held, i) && !asked->libraries[i].wanted)
			plan_drop_library(held, i);
}

static int refuse_to_unname(const struct starting *state, struct error *err)
{
	const struct prefix *prefix = &state->start->prefix;

	vec_each (name, &state->order->request.without)
		if (library_find(*name) >= 0 &&
		    plan_names_library(&prefix->receipt.plan, library_find(*name))) {
			error_of(err, ERROR_USAGE,
				 "%s is part of the name of %s, and cannot be removed from it",
				 library_table[library_find(*name)].title, prefix->name);
			return error_hint(
				err,
				"--name makes a prefix without it; 'cudaenv uninstall' removes this one");
		}
	return 0;
}

static void start_upgrade(const struct starting *state)
{
	struct start *start = state->start;
	struct plan *held = &start->held;
	bool is_ours = !held->base && !place_is_foreign(state->roots, &start->prefix);

	/* An adopted toolkit has no archives from which to work out its contents. */
	if (start->prefix.receipt.adopted || (held->base && !base_absorb(state->catalog, held))) {
		held->request.profile = PROFILE_DEFAULT;
		held->request.spec = plan_spec(held);
		library_each (i)
			if (held->libraries[i].count &&
			    !components_find(&held->components, library_table[i].component))
				spec_want(&held->request.spec, i, version_cut(held->libraries[i], 1));
	}
	merge_requests(state);
	/* Upgrading a shared or adopted toolkit installs a private copy, even at the same version. */
	if (!is_ours) {
		held->cuda = (struct version){0};
		free(take(held->base));
	}
}

static int start_new_prefix(const struct starting *state, bool matches, struct error *err)
{
	const struct order *order = state->order;
	struct start *start = state->start;
	struct plan *held = &start->held;

	if (place_is_foreign(state->roots, &start->prefix))
		base_borrow(held, start->prefix.path);
	if (held->base &&
	    base_check(state->catalog, &order->request, &start->held, &start->borrowed, err) < 0)
		return -1;
	if (!matches && !held->base && order->request.spec.kind == SPEC_VERSION)
		drop_other_libraries(held, &order->request.spec);
	merge_requests(state);
	if (request_has_profile(&order->request) && !held->base) {
		struct spec spec = start->request.spec;

		request_copy(&start->request, &order->request);
		start->request.spec = spec;
	} else if (!held->base && !order->only_adds && !path_holds(start->prefix.path, PREFIX_NVCC)) {
		start->request.profile = PROFILE_DEFAULT;
	}
	return 0;
}

/* An environment's toolkit changes in place or not at all, since no other prefix may have its links. */
static int start_from_environment(const struct starting *state, struct error *err)
{
	const struct order *order = state->order;
	struct start *start = state->start;
	const struct receipt *receipt = &start->prefix.receipt;

	if (order->name || order->cudnn_files.len || place_is_foreign(state->roots, &start->prefix)) {
		error_set(err, "%s belongs to %s, and no other prefix can be made from it",
			  start->prefix.name, receipt->environment);
		return error_hint(err, "name a version instead, such as %s",
				  version_text(version_cut(receipt->plan.cuda, 2)).text);
	}
	library_each (i) {
		struct version asked = order->request.spec.libraries[i].version;
		const struct component *held =
			components_find(&start->held.components, library_table[i].component);

		if (!order->request.spec.libraries[i].wanted ||
		    (held && version_matches(start->held.libraries[i], asked)))
			continue;
		if (held && receipt_links(receipt, held)) {
			error_set(err, "%s %s comes from the packages of %s", library_table[i].title,
				  held->version, receipt->environment);
			return error_hint(err, "install the other version in that environment; the next "
					       "'cudaenv run' will use it");
		}
		plan_drop_library(&start->held, i);
		spec_want(&start->held.request.spec, i, asked);
	}
	start->serves = serves(state, &start->prefix);
	start->in_place = true;
	merge_requests(state);
	return 0;
}

static int start_from_installed(const struct starting *state, struct error *err)
{
	const struct order *order = state->order;
	const struct spec *spec = &order->request.spec;
	struct start *start = state->start;
	struct prefix *prefix = &start->prefix;

	if (prefix_match(state->roots, spec, NULL, prefix, err) < 0)
		return -1;

	bool matches = prefix->name && spec_admits_libraries(spec, prefix->receipt.plan.libraries);

	if (!prefix->name && find_sibling(state, err) < 0)
		return -1;
	/* An adopted folder with libraries but no compiler is not a starting point. */
	if (prefix->receipt.adopted && spec->kind == SPEC_VERSION && path_is_folder(prefix->path) &&
	    !path_holds(prefix->path, PREFIX_NVCC))
		prefix_clear(prefix);
	if (!prefix->name)
		return 0;
	plan_copy(&start->held, &prefix->receipt.plan);
	if (prefix->receipt.environment)
		return start_from_environment(state, err);
	if (order->upgrade) {
		start_upgrade(state);
		return 0;
	}
	if (prefix_check_present(prefix, err) < 0)
		return -1;
	start->serves = matches && serves(state, prefix);
	start->in_place =
		matches && !order->name && !order->cudnn_files.len && !place_is_foreign(state->roots, prefix);
	if (!start->serves && !start->in_place)
		return start_new_prefix(state, matches, err);
	if (!start->serves && (refuse_to_unname(state, err) < 0 ||
			       (start->held.base && base_check(state->catalog, &order->request, &start->held,
							       &start->borrowed, err) < 0)))
		return -1;
	merge_requests(state);
	return 0;
}

int place_start(const struct roots *roots, const struct table *catalog, const struct order *order,
		struct start *start, struct error *err)
{
	const struct starting state = {roots, catalog, order, start};
	const struct spec *spec = &order->request.spec;

	if (spec->kind == SPEC_SYSTEM)
		return error_set(
			err,
			"'system' is the toolkit that cudaenv does not manage; there is nothing to install");
	if (spec->kind == SPEC_NAME && (order->upgrade || order->runfile || !roots))
		return error_of(err, ERROR_USAGE, "'%s' is not a version", spec->text);
	if (order->lock ? start_from_lock(&state, err) < 0
			: roots && !order->runfile && start_from_installed(&state, err) < 0)
		return -1;
	/* A change in place keeps the prefix's own spec, whichever spec selected it. */
	if (start->serves || start->in_place)
		start->request.spec =
			*start->held.request.spec.text ? start->held.request.spec : plan_spec(&start->held);
	if (order->lock || start->prefix.name)
		return 0;
	request_copy(&start->request, &order->request);
	if (!request_has_profile(&start->request))
		start->request.profile = PROFILE_DEFAULT;
	if (spec->kind != SPEC_NAME)
		return 0;
	error_of(err, ERROR_MISSING, "'%s' is neither a version nor the name of an installed prefix",
		 spec->text);
	return error_hint(err, "versions look like 12.4 or 12.4-cudnn9; 'cudaenv list --remote' shows them");
}

void start_clear(struct start *start)
{
	prefix_clear(&start->prefix);
	request_clear(&start->request);
	plan_clear(&start->held);
	strv_clear(&start->borrowed);
}
