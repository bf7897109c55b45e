#include "ops/environment_links.h"
#include "base/path.h"
#include "ops/environment_packages.h"

void environment_links_stored_plan(const struct receipt *receipt, struct plan *stored)
{
	plan_copy(stored, &receipt->plan);
	components_clear(&stored->components);
	vec_each (component, &receipt->plan.components)
		if (!receipt_links(receipt, component))
			components_add(&stored->components, component);
}

/* All the names of a shared library, such as libcublas.so.12.4.5.8, have the key libcublas.so. */
static char *key_of(const char *path)
{
	const char *suffix = strstr(path_name(path), ".so.");

	return suffix ? xstrndup(path, (size_t)(suffix - path) + strlen(".so")) : xstrdup(path);
}

/* A borrowed toolkit may have another version of a library, with files that the environment's lacks. */
static bool is_other_version(const struct receipt *receipt, const struct laid *laid)
{
	library_each (i) {
		const struct component *own =
			components_find(&receipt->plan.components, library_table[i].component);

		if (laid->borrowed && own && !own->libraries_only &&
		    text_matches(laid->entry.path, library_table[i].files))
			return true;
	}
	return false;
}

static void remove_replaced(struct layout *layout, const struct receipt *receipt, const struct listing *links)
{
	scoped(strv) keys = {0};
	size_t kept = 0;

	vec_each (link, links)
		strv_add_owned(&keys, key_of(link->path));
	strv_sort(&keys);
	vec_each (laid, layout) {
		auto_free char *key = key_of(laid->entry.path);

		if (!strv_has_sorted(&keys, key) && !is_other_version(receipt, laid)) {
			layout->items[kept++] = *laid;
			continue;
		}
		listed_clear(&laid->entry);
		free(laid->source);
		free(laid->text);
	}
	layout->len = layout->sorted = kept;
}

static int list_links(const struct layout *layout, const struct component *package, struct listing *links,
		      struct error *err)
{
	scoped(listing) files = {0};

	if (environment_packages_files(package, &files, err) < 0)
		return -1;
	vec_each (file, &files) {
		char *path = text_is(file->path, "LICENSE") ? xasprintf("licenses/%s/LICENSE", package->name)
							    : layout_path(layout, file->path);

		*vec_push(links) = (struct listed){path, take(file->target)};
	}
	return 0;
}

int environment_links_add(struct layout *layout, const struct receipt *receipt, struct error *err)
{
	scoped(listing) links = {0};

	if (!receipt->environment)
		return 0;
	vec_each (component, &receipt->plan.components)
		if (receipt_links(receipt, component) && list_links(layout, component, &links, err) < 0) {
			error_wrap(err, "the packages of %s have changed", receipt->environment);
			return error_hint(err, "'cudaenv run -- true' in its project updates the toolkit");
		}
	remove_replaced(layout, receipt, &links);
	vec_each (link, &links) {
		char *source = xstrdup(link->target);

		layout_add(layout, (struct laid){.entry = take(*link), .source = source, .borrowed = true});
	}
	return 0;
}
