#include "store/layout.h"
#include "base/file.h"
#include "base/path.h"
#include "net/digest.h"
#include "store/placement.h"
#include "store/windows.h"

char *layout_path(const struct layout *layout, const char *flat)
{
	if (layout->platform->target && (path_below(flat, "include") || path_below(flat, "lib")))
		return xasprintf("targets/%s/%s", layout->platform->target, flat);
	return xstrdup(flat);
}

static void laid_clear(struct laid *laid)
{
	listed_clear(&laid->entry);
	free(take(laid->source));
	free(take(laid->text));
}

void layout_add(struct layout *layout, struct laid laid)
{
	laid.order = layout->len;
	*vec_push(layout) = laid;
}

static int compare_paths(const void *a, const void *b)
{
	return strcmp(((const struct laid *)a)->entry.path, ((const struct laid *)b)->entry.path);
}

static int compare_in_order(const void *a, const void *b)
{
	return compare_paths(a, b)
		       ?: ((const struct laid *)a)->order < ((const struct laid *)b)->order ? -1
											    : 1;
}

static void settle(struct layout *layout)
{
	size_t kept = 0;

	vec_sort(layout, compare_in_order);
	vec_each (laid, layout) {
		struct laid *last = kept ? &layout->items[kept - 1] : NULL;

		if (!last || compare_paths(last, laid) != 0) {
			layout->items[kept] = *laid;
			layout->items[kept++].order = 0;
		} else {
			laid_clear(laid);
		}
	}
	layout->len = layout->sorted = kept;
}

struct laid *layout_find(const struct layout *layout, const char *path)
{
	struct laid key = {.entry.path = (char *)path};

	for (size_t i = layout->sorted; i < layout->len; i++)
		if (text_is(layout->items[i].entry.path, path))
			return &layout->items[i];
	return layout->sorted ? bsearch(&key, layout->items, layout->sorted, sizeof(key), compare_paths)
			      : NULL;
}

bool layout_holds(const struct layout *layout, const char *path)
{
	vec_each (laid, layout)
		if (path_below(laid->entry.path, path))
			return true;
	return false;
}

void layout_add_link(struct layout *layout, const char *path, const char *target)
{
	if (!layout_holds(layout, path))
		layout_add(layout, (struct laid){.entry = {.path = xstrdup(path),
							   .target = path_relative(path, target)}});
}

void layout_put_text(struct layout *layout, const char *path, const char *text, bool executable)
{
	struct laid *old = layout_find(layout, path);
	struct laid laid = {
		.entry = {.path = xstrdup(path), .executable = executable, .size = (int64_t)strlen(text)},
		.text = xstrdup(text)};

	digest_text(text, strlen(text), laid.entry.sha256);
	if (!old) {
		layout_add(layout, laid);
		return;
	}
	laid_clear(old);
	*old = laid;
}

char *layout_text(const struct layout *layout, const char *path)
{
	const struct laid *laid = layout_find(layout, path);

	if (!laid || laid->text)
		return laid ? xstrdup(laid->text) : NULL;
	return laid->source ? file_text(NULL, laid->source) : NULL;
}

int layout_init(struct layout *layout, const char *store, const struct plan *plan, struct error *err)
{
	if (platform_find(plan->platform, &layout->platform, err) < 0 ||
	    placement_add_components(layout, store, plan, err) < 0 ||
	    (plan->base && placement_add_base(layout, plan, err) < 0))
		return -1;
	settle(layout);
	return 0;
}

int layout_finish(struct layout *layout, struct listing *files, struct error *err)
{
	settle(layout);
	if (layout->platform && !layout->platform->target && windows_fit_layout(layout, err) < 0)
		return -1;
	listing_clear(files);
	vec_each (laid, layout) {
		auto_free char *ancestor = xstrdup(laid->entry.path);
		struct listed copy = laid->entry;

		if (path_below(ancestor, RECEIPT_FOLDER))
			return error_set(err, "an archive holds '%s', which is reserved for cudaenv",
					 ancestor);
		for (char *slash; (slash = strrchr(ancestor, '/'));) {
			*slash = '\0';
			if (layout_find(layout, ancestor))
				return error_set(err,
						 "an archive would put '%s' behind the file or link '%s'",
						 laid->entry.path, ancestor);
		}
		copy.path = xstrdup(copy.path);
		copy.target = xstrdup(copy.target);
		*vec_push(files) = copy;
	}
	return 0;
}

void layout_clear(struct layout *layout)
{
	vec_each (laid, layout)
		laid_clear(laid);
	free(take(*layout).items);
}
