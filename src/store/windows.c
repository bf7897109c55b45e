#include "store/windows.h"
#include "base/path.h"
#include "base/windows_name.h"

enum {
	MAX_LINKS = 40
};

/* The first member other than `except` that Windows would treat as `name`. */
static const char *find_folded(const struct layout *layout, const char *name, const struct laid *except)
{
	vec_each (laid, layout) {
		auto_free char *folded = windows_name_fold(laid->entry.path);

		if (laid != except && text_is(folded, name))
			return laid->entry.path;
	}
	return NULL;
}

/* Folders that differ only in case merge, which is harmless. A file can merge with nothing. */
static int refuse_collisions(const struct layout *layout, const struct strv *folded, struct error *err)
{
	scoped(strv) twice = {0};

	for (size_t i = 1; i < folded->len; i++)
		if (text_is(folded->items[i], folded->items[i - 1]))
			strv_add(&twice, folded->items[i]);
	vec_each (laid, layout) {
		auto_free char *name = windows_name_fold(laid->entry.path);
		bool taken = strv_has_sorted(&twice, name);

		for (char *slash; !taken && (slash = strrchr(name, '/'));) {
			*slash = '\0';
			taken = strv_has_sorted(folded, name);
		}
		if (taken)
			return error_set(err, "the archives hold '%s' and '%s', which collide on Windows",
					 laid->entry.path, find_folded(layout, name, laid));
	}
	return 0;
}

/*
 * On Windows, making a symbolic link needs administrator rights, and most ways of copying a tree lose them.
 */
static int replace_link(const struct layout *layout, struct laid *link, struct error *err)
{
	const struct laid *file = link;

	for (int i = 0; file && file->entry.target && i < MAX_LINKS; i++) {
		auto_free char *joined = xasprintf("%s/../%s", file->entry.path, file->entry.target);
		auto_free char *target = path_normalize(joined);

		file = layout_find(layout, target);
	}
	if (!file || file->entry.target)
		return error_set(
			err, "an archive's link '%s' leads to no file, and a tree for Windows has no links",
			link->entry.path);

	char *path = link->entry.path;

	free(link->entry.target);
	link->entry = file->entry;
	link->entry.path = path;
	text_replace(&link->source, xstrdup(file->source));
	link->text = xstrdup(file->text);
	link->borrowed = file->borrowed;
	return 0;
}

int windows_fit_layout(struct layout *layout, struct error *err)
{
	scoped(strv) folded = {0};

	vec_each (laid, layout) {
		char *name = windows_name_fold(laid->entry.path);
		const char *fault =
			text_after_nocase(name, RECEIPT_FOLDER "/") || strcasecmp(name, RECEIPT_FOLDER) == 0
				? "that folder is reserved for cudaenv"
				: windows_name_fault(laid->entry.path);

		strv_add_owned(&folded, name);
		if (fault)
			return error_set(err, "an archive holds '%s', but on Windows %s", laid->entry.path,
					 fault);
		if (laid->entry.target && replace_link(layout, laid, err) < 0)
			return -1;
	}
	strv_sort(&folded);
	return refuse_collisions(layout, &folded, err);
}
