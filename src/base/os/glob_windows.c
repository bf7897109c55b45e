/* path_glob, as glibc's glob() with GLOB_BRACE would answer. */
#include "base/folder.h"
#include "base/path.h"
#include "base/text.h"

static void add_matches(struct strv *found, const char *path, char *const *parts)
{
	scoped(strv) names = {0};
	struct error unreadable;

	if (!*parts) {
		if (path_exists(path))
			strv_add(found, path);
		return;
	}
	if (!strpbrk(*parts, "*?["))
		strv_add(&names, *parts);
	else if (folder_list(path, &names, &unreadable) < 0)
		return;
	vec_each (name, &names) {
		auto_free char *child = path_join(path, *name);

		if (fnmatch(*parts, *name, 0) == 0 && (**name != '.' || **parts == '.'))
			add_matches(found, child, parts + 1);
	}
}

void path_glob(struct strv *found, const char *folder, const char *pattern)
{
	/* The first closing brace ends an innermost pair. */
	const char *end = strchr(pattern, '}'),
		   *start = end ? memrchr(pattern, '{', (size_t)(end - pattern)) : NULL;
	auto_free char *inside = start ? xstrndup(start + 1, (size_t)(end - start - 1)) : NULL;
	scoped(strv) parts = {0};

	if (!inside) {
		strv_split(&parts, pattern, "/");
		if (parts.len && *folder)
			add_matches(found, folder, parts.items);
		return;
	}
	strv_fields(&parts, inside, ",");
	vec_each (choice, &parts) {
		auto_free char *chosen =
			xasprintf("%.*s%s%s", (int)(start - pattern), pattern, *choice, end + 1);

		path_glob(found, folder, chosen);
	}
}
