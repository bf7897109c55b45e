#include "base/path.h"
#include "base/strbuf.h"
#include "base/text.h"

#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

char *path_join(const char *folder, const char *name)
{
	/* Avoids printf, which measurably slows the shims. */
	char *path = xmalloc(strlen(folder) + strlen(name) + 2);

	stpcpy(stpcpy(stpcpy(path, folder), text_ends(folder, "/") ? "" : "/"), name);
	return path;
}

const char *path_name(const char *path)
{
	const char *name = path + strlen(path);

	while (name > path && !strchr(OS_SLASHES, name[-1]))
		name--;
	return name;
}

char *path_parent(const char *path)
{
	size_t len = (size_t)(path_name(path) - path), root = os_root_length(path);

	return len ? xstrndup(path, len > root ? len - 1 : root) : xstrdup(".");
}

bool path_is_absolute(const char *path)
{
	return os_root_length(path);
}

bool path_is_top(const char *path)
{
	return *path && !path[os_root_length(path)];
}

bool path_has_folder(const char *path)
{
	return strpbrk(path, OS_SLASHES);
}

char *path_normalize(const char *path)
{
	/* Most paths are normal already, and every prompt normalizes those of PATH. */
	if (!OS_IS_WINDOWS && *path == '/' && !strstr(path, "//") && !strstr(path, "/./") &&
	    !strstr(path, "/..") && !text_ends(path, "/") && !text_ends(path, "/."))
		return xstrdup(path);

	scoped(strv) parts = {0};
	scoped(strv) kept = {0};
	size_t root = os_root_length(path);

	strv_split(&parts, path + root, OS_SLASHES);
	vec_each (part, &parts) {
		bool up = text_is(*part, "..");

		if (up && kept.len && !text_is(kept.items[kept.len - 1], ".."))
			strv_remove_at(&kept, kept.len - 1);
		else if (!text_is(*part, ".") && !(up && root))
			strv_add(&kept, *part);
	}

	auto_free char *joined = strv_join(&kept, "/");

	return xasprintf("%.*s%s", (int)root, path, joined);
}

char *path_absolute(const char *path)
{
	auto_free char *anchored = os_anchor(path);

	return path_normalize(anchored);
}

const char *path_below(const char *path, const char *folder)
{
	const char *rest = text_after(path, folder);

	if (!rest || (*rest && *rest != '/'))
		return NULL;
	return rest + (*rest == '/');
}

char *path_relative(const char *link, const char *target)
{
	struct strbuf out = {0};
	size_t shared = 0;

	for (size_t i = 0; link[i] && link[i] == target[i]; i++)
		if (link[i] == '/')
			shared = i + 1;
	for (const char *c = link + shared; *c; c++)
		if (*c == '/')
			strbuf_puts(&out, "../");
	strbuf_puts(&out, target + shared);
	return strbuf_detach(&out);
}

char *path_link_target(const char *path)
{
	char target[PATH_MAX];
	ssize_t len = readlink(path, target, sizeof(target));

	return len < 0 ? NULL : xstrndup(target, (size_t)len);
}

char *path_of_self(void)
{
	return os_self() ?: xstrdup("cudaenv");
}

bool path_exists(const char *path)
{
	return access(path, F_OK) == 0;
}

bool path_is_folder(const char *path)
{
	struct stat info;

	return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

bool path_is_program(const char *path)
{
	struct stat info;

	return stat(path, &info) == 0 && S_ISREG(info.st_mode) && os_may_run(path);
}

bool path_holds(const char *folder, const char *name)
{
	auto_free char *path = path_join(folder, name);

	return path_exists(path);
}

bool path_same(const char *a, const char *b)
{
	struct stat one, other;

	return stat(a, &one) == 0 && stat(b, &other) == 0 && one.st_dev == other.st_dev &&
	       one.st_ino == other.st_ino;
}

char *path_existing_ancestor(const char *path)
{
	char *ancestor = xstrdup(path);

	while (!path_exists(ancestor) && path_has_folder(ancestor) && !path_is_top(ancestor))
		text_replace(&ancestor, path_parent(ancestor));
	return ancestor;
}

char *path_of_program(const char *folder, const char *name)
{
	auto_free char *file = text_ends(name, OS_EXE) ? NULL : xasprintf("%s" OS_EXE, name);

	return path_join(folder, file ?: name);
}

void path_find_all(struct strv *found, const char *name, const char *search)
{
	scoped(strv) folders = {0};

	strv_split(&folders, search, OS_LIST);
	vec_each (folder, &folders) {
		auto_free char *path = path_of_program(*folder, name);

		if (path_is_program(path))
			strv_add_unique(found, path);
	}
}

char *path_find_in(const char *name, const char *search)
{
	scoped(strv) found = {0};

	path_find_all(&found, name, search);
	return found.len ? xstrdup(found.items[0]) : NULL;
}

char *path_find(const char *name)
{
	return path_find_in(name, getenv("PATH"));
}
