#include "model/catalog.h"

#include <ctype.h>

void catalog_load(struct table *catalog)
{
	table_load(catalog, "components.tsv");
}

const char *catalog_cell(const struct table *catalog, const char *name, const char *column)
{
	return table_cell(catalog, table_find(catalog, name), column);
}

bool catalog_in_toolkit(const struct table *catalog, const char *name)
{
	return text_is(catalog_cell(catalog, name, "product"), "cuda");
}

const char *catalog_short_name(const struct table *catalog, const char *name)
{
	const char *alias = catalog_cell(catalog, name, "alias");

	return *alias ? alias : name;
}

const struct component *catalog_find(const struct table *catalog, const struct components *list,
				     const char *name)
{
	const char *wanted = catalog_short_name(catalog, name);

	vec_each (component, list)
		if (text_is(catalog_short_name(catalog, component->name), wanted))
			return component;
	return NULL;
}

enum profile catalog_profile(const struct table *catalog, const char *name, struct version cuda)
{
	scoped(strv) choices = {0};

	strv_split(&choices, catalog_cell(catalog, name, "profile"), " ");
	vec_each (choice, &choices) {
		char *bound = strchrnul(*choice, '<');
		bool applies =
			!*bound || (cuda.count && version_compare_shared(cuda, version_of(bound + 1)) < 0);

		*bound = '\0';
		if (applies)
			return profile_of(*choice);
	}
	return PROFILE_NONE;
}

bool catalog_release_has(const struct table *catalog, const char *name, struct version cuda)
{
	const char *range = catalog_cell(catalog, name, "cuda");

	return *range && version_in_range(cuda, range);
}

/* What libnccl2, libnccl-dev, nvidia-nccl-cu12 and NCCL have in common. */
static char *stem_of(const char *name)
{
	char *stem = xstrdup(name);

	for (char *c = stem; *c; c++)
		*c = (char)(*c == '_' ? '-' : tolower((unsigned char)*c));

	const char *start = text_after(stem, "nvidia-") ?: stem;

	start = text_after(start, "cuda-") ?: start;
	start = text_after(start, "lib") ?: start;

	size_t len = 0;

	while (start[len] && !isdigit((unsigned char)start[len]) &&
	       !text_matches(start + len, "-dev -dev-* -devel* -cu[0-9]* -cuda-[0-9]* -[0-9]*"))
		len++;
	text_replace(&stem, xstrndup(start, len));
	return stem;
}

static bool goes_by(const struct strv *names, const char *word)
{
	auto_free char *wanted = stem_of(word);

	vec_each (name, names) {
		auto_free char *stem = stem_of(*name);

		if (text_is(stem, wanted))
			return true;
	}
	return false;
}

int catalog_resolve(const struct table *catalog, const char *word, struct strv *names, struct error *err)
{
	scoped(strv) known = {0};
	/*
	 * stem_of would also strip a version or a file extension, so only plain words are compared by stem.
	 */
	bool is_plain = text_is_word(word, "_-+"), found = false;

	vec_each (row, catalog) {
		scoped(strv) own = {0};

		strv_add(&own, row->items[0]);
		strv_split(&own, table_cell(catalog, row, "alias"), "");
		strv_split(&own, table_cell(catalog, row, "also"), " ");
		strv_add_all(&known, (const char *const *)own.items);
		if (is_plain && goes_by(&own, word)) {
			strv_add_unique(names, row->items[0]);
			found = true;
		}
	}
	if (found)
		return 0;
	if (text_matches(word, "*driver* nvidia?fs fabricmanager *nscq imex *nvsdm nvlsm mft* collectx*"))
		return error_of(err, ERROR_USAGE,
				"'%s' is driver or system software, which cudaenv never installs", word);
	error_of(err, ERROR_USAGE, "unknown component '%s'", word);
	if (text_nearest(word, &known))
		return error_hint(err, "did you mean '%s'?", text_nearest(word, &known));
	return error_hint(err, "'cudaenv list --components' shows them all");
}
