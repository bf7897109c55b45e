#include "resolve/selection_changes.h"

enum {
	MOST_NAMED = 4
};

static void note(struct selection_changes *selection_changes, const struct roots *roots,
		 const struct spec *spec)
{
	scoped(prefix) prefix = {0};
	struct error ignored;

	if (prefix_match(roots, spec, NULL, &prefix, &ignored) == 0 && prefix.name)
		*vec_push(selection_changes) = (struct meaning){*spec, take(prefix)};
}

/*
 * Records every way to ask for the libraries from `library` on: not at all, or by any leading part of the
 * version. A spec that selects nothing yet cannot change its selection, and neither can a longer one.
 */
static void note_libraries(struct selection_changes *selection_changes, const struct roots *roots,
			   const struct plan *plan, const struct spec *spec, int library)
{
	size_t before = selection_changes->len;

	note(selection_changes, roots, spec);
	for (int i = library; selection_changes->len > before && i < LIBRARY_COUNT; i++)
		for (int parts = 0; plan->libraries[i].count && parts <= 2; parts++) {
			struct spec longer = *spec;

			spec_want(&longer, i, version_cut(plan->libraries[i], parts));
			/* Beyond two libraries the specs grow too many to try. */
			note_libraries(selection_changes, roots, plan, &longer,
				       library ? LIBRARY_COUNT : i + 1);
		}
}

static int compare_lengths(const void *one, const void *other)
{
	const char *a = ((const struct meaning *)one)->spec.text,
		   *b = ((const struct meaning *)other)->spec.text;

	return (int)strlen(a) - (int)strlen(b) ?: strcmp(a, b);
}

void selection_changes_record(struct selection_changes *selection_changes, const struct roots *roots,
			      const struct plan *plan)
{
	for (int parts = 0; parts <= plan->cuda.count; parts++) {
		struct spec spec = spec_of(version_cut(plan->cuda, parts), (struct version){0});

		note_libraries(selection_changes, roots, plan, &spec, 0);
	}
	/* People pin the shortest specs, so those are reported first. */
	vec_sort(selection_changes, compare_lengths);
}

static bool moved_alike(const struct meaning *a, const struct meaning *b)
{
	return text_is(a->before.folder, b->before.folder) && text_is(a->after.folder, b->after.folder);
}

static char *tell(const struct selection_changes *selection_changes, const struct meaning *first,
		  const struct table *catalog)
{
	const struct prefix *old = &first->before, *new = &first->after;
	scoped(strv) specs = {0};

	vec_each (meaning, selection_changes) {
		if (meaning < first && moved_alike(meaning, first))
			return NULL;
		if (specs.len < MOST_NAMED && moved_alike(meaning, first))
			strv_add_unique(&specs, meaning->spec.text);
	}

	auto_free char *list = strv_join(&specs, ", ");
	auto_free char *lost = contents_lost(catalog, &old->receipt.plan, &new->receipt.plan);
	bool same_root = text_is(old->root, new->root);

	return xasprintf("%s now select%s %s instead of %s%s%s%s%s", list, specs.len == 1 ? "s" : "",
			 new->name, old->name, same_root ? "" : " of ", same_root ? "" : old->root,
			 *lost ? "; it lacks " : "", lost);
}

void selection_changes_describe(struct selection_changes *selection_changes, const struct roots *roots,
				const struct table *catalog, struct strv *notes)
{
	struct error ignored;

	vec_each (meaning, selection_changes)
		if (prefix_match(roots, &meaning->spec, NULL, &meaning->after, &ignored) < 0)
			return;
	vec_each (meaning, selection_changes) {
		bool has_moved =
			meaning->after.name && !text_is(meaning->before.folder, meaning->after.folder);
		char *sentence = has_moved ? tell(selection_changes, meaning, catalog) : NULL;

		if (sentence)
			strv_add_owned(notes, sentence);
	}
}

void selection_changes_clear(struct selection_changes *selection_changes)
{
	vec_each (meaning, selection_changes) {
		prefix_clear(&meaning->before);
		prefix_clear(&meaning->after);
	}
	free(take(*selection_changes).items);
}
