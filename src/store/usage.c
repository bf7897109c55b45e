#include "store/usage.h"
#include "base/folder.h"
#include "base/path.h"
#include "store/store.h"

/* Identified by its name in the data directory, which may have moved since the receipt was written. */
static char *fetched_compiler(const struct prefix *prefix)
{
	auto_free char *bin = path_parent(prefix->receipt.host_compiler ?: "");
	auto_free char *environment = path_parent(bin);

	if (prefix->receipt.host_compiler && !text_matches(environment, "*/compilers/gxx-*"))
		text_replace(&environment, realpath(environment, NULL));
	return environment && text_matches(environment, "*/compilers/gxx-*")
		       ? xasprintf("%s/compilers/%s", prefix->root, path_name(environment))
		       : NULL;
}

static void add_entries(const struct prefix *prefix, struct strv *paths)
{
	const struct plan *plan = &prefix->receipt.plan;

	vec_each (component, &plan->components)
		for (int is_static = 0; is_static <= component->with_static; is_static++) {
			auto_free char *name = store_entry_name(component, plan->cuda.part[0], is_static);
			auto_free char *path = xasprintf("%s/store/%s", prefix->root, name);

			strv_add_unique(paths, path);
		}
}

void usage_init(struct usage *usage, const struct prefixes *prefixes)
{
	vec_each (prefix, prefixes) {
		scoped(strv) paths = {0};
		char *compiler = fetched_compiler(prefix);

		add_entries(prefix, &paths);
		if (compiler)
			strv_add_owned(&paths, compiler);
		strv_add_all(&usage->used, (const char *const *)paths.items);
	}
	strv_sort(&usage->used);
	for (size_t i = 1; i < usage->used.len; i++)
		if (text_is(usage->used.items[i], usage->used.items[i - 1]))
			strv_add(&usage->shared, usage->used.items[i]);
}

bool usage_holds(const struct usage *usage, const char *root, const char *relative)
{
	auto_free char *key = xasprintf("%s/%s", root, relative);

	return strv_has_sorted(&usage->used, key);
}

int64_t usage_alone(const struct usage *usage, const struct prefix *prefix)
{
	auto_free char *store = path_join(prefix->root, "store");
	auto_free char *compiler = fetched_compiler(prefix);
	scoped(strv) paths = {0};
	int64_t bytes = compiler && !strv_has_sorted(&usage->shared, compiler) ? folder_size(compiler) : 0;

	add_entries(prefix, &paths);
	vec_each (path, &paths) {
		scoped(store_entry) entry = {0};
		struct error absent;

		if (!strv_has_sorted(&usage->shared, *path) &&
		    store_open(store, path_name(*path), &entry, &absent) == 0)
			bytes += listing_bytes(&entry.listing);
	}
	return bytes;
}

void usage_clear(struct usage *usage)
{
	strv_clear(&usage->used);
	strv_clear(&usage->shared);
}
