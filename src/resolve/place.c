#include "resolve/place.h"
#include "net/digest.h"

bool place_is_foreign(const struct roots *roots, const struct prefix *prefix)
{
	return prefix->receipt.adopted || !text_is(prefix->root, roots->own);
}

/* The name of a component that has different builds in the two plans, or NULL. */
static const char *find_conflict(const struct plan *ours, const struct plan *theirs)
{
	vec_each (archive, &theirs->components) {
		bool theirs_has_all = true;

		vec_each (other, &ours->components)
			if (text_is(other->name, archive->name) &&
			    !components_find_same(&theirs->components, other))
				theirs_has_all = false;
		if (!theirs_has_all && !components_find_same(&ours->components, archive))
			return archive->name;
	}
	/* Each source splits the compiler into different components, and a runfile does not split it. */
	if (!text_is(ours->base, theirs->base) || !text_is(ours->platform, theirs->platform) ||
	    !components_find(&ours->components, "toolkit") !=
		    !components_find(&theirs->components, "toolkit"))
		return "the toolkit";
	return NULL;
}

/* A name with a digest of the archives that were requested by hash: a lock's, or the user's files. */
static char *name_beside(const struct order *order, const struct plan *plan)
{
	const struct plan *locked = order->lock ? lockfile_plan(order->lock, plan->platform) : NULL;
	scoped(strbuf) hashes = {0};
	char digest[SHA256_TEXT];

	vec_each (archive, &(locked ?: plan)->components)
		if (locked || !(order_has_files(order) || order->runfile) || component_is_local(archive))
			strbuf_puts(&hashes, archive->sha256);
	digest_text(strbuf_text(&hashes), hashes.len, digest);
	return xasprintf("%s-%s%.8s", plan_spec(plan).text, locked ? "lock" : "build", digest);
}

static int refuse_name(const struct prefix *namesake, const char *conflict, struct error *err)
{
	const struct receipt *theirs = &namesake->receipt;

	error_set(err, "the name %s is taken by %s %s%s%s", namesake->name,
		  theirs->adopted ? "the adopted" : "CUDA", theirs->adopted ?: plan_spec(&theirs->plan).text,
		  conflict ? ", with another build of " : "", conflict ?: "");
	return error_hint(err, "choose another name with --name");
}

static bool has_same_versions(const struct prefix *prefix, const struct plan *plan)
{
	return !prefix->receipt.adopted &&
	       text_is(plan_spec(&prefix->receipt.plan).text, plan_spec(plan).text);
}

/* Returns 1 if the plan can have that name. */
static int try_name(const struct roots *roots, const struct order *order, const struct start *start,
		    const struct plan *plan, struct destination *place, struct error *err)
{
	prefix_clear(&place->existing);
	if (prefix_open(roots->own, place->name, &place->existing, err) < 0)
		return err->kind == ERROR_MISSING ? 1 : -1;

	const struct plan *theirs = &place->existing.receipt.plan;
	bool is_start = text_is(place->existing.folder, start->prefix.folder);
	const char *conflict = find_conflict(plan, theirs);

	/* --upgrade may replace the builds in the starting prefix, and --without may remove them. */
	if (is_start && (start->in_place ? !order_has_files(order) || !conflict
					 : order->upgrade && has_same_versions(&place->existing, plan)))
		return 1;
	if (!has_same_versions(&place->existing, plan))
		return order->lock && !order->name ? 0 : refuse_name(&place->existing, NULL, err);
	if (conflict)
		return order->name ? refuse_name(&place->existing, conflict, err) : 0;
	place->must_unite = true;
	return 1;
}

int place_choose(const struct roots *roots, const struct order *order, const struct start *start,
		 const struct plan *plan, struct destination *place, struct error *err)
{
	bool stays = start->in_place ||
		     (order->upgrade && start->prefix.name && !place_is_foreign(roots, &start->prefix) &&
		      has_same_versions(&start->prefix, plan));

	place->name = xstrdup(order->name ?: stays ? start->prefix.name : plan_spec(plan).text);

	int placed = roots ? try_name(roots, order, start, plan, place, err) : 1;

	if (!placed) {
		text_replace(&place->name, name_beside(order, plan));
		placed = try_name(roots, order, start, plan, place, err);
	}
	if (!placed)
		return refuse_name(&place->existing, find_conflict(plan, &place->existing.receipt.plan), err);
	return placed < 0 ? -1 : 0;
}

void destination_clear(struct destination *place)
{
	free(take(place->name));
	prefix_clear(&place->existing);
}
