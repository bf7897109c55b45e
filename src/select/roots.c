#include "select/roots.h"
#include "base/path.h"
#include "base/text.h"

int roots_check_path(const char *path, struct error *err)
{
	auto_free char *shown = text_escape(path, strlen(path));

	if (strstr(path, OS_LIST) || text_has_control(path))
		return error_set(err,
				 "'%s' has a " OS_LIST_NAME " or a control character, which PATH cannot hold",
				 shown);
	return 0;
}

int roots_init(struct roots *roots, const char *shim_root, struct error *err)
{
	auto_free char *own =
		setting("CUDAENV_ROOT") ? xstrdup(setting("CUDAENV_ROOT")) : roots_own(shim_root);
	scoped(strv) named = {0};

	if (!own)
		return error_set(err, "neither CUDAENV_ROOT nor " OS_HOME " is set");
	strv_add(&named, own);
	strv_split(&named, getenv("CUDAENV_SHARED") ?: roots_shared, OS_LIST);
	if (shim_root)
		strv_add(&named, shim_root);
	vec_each (root, &named) {
		auto_free char *absolute = path_absolute(*root);

		if (roots_check_path(absolute, err) < 0)
			return error_hint(err, "set CUDAENV_ROOT to another folder");
		if (!roots->all.len || !path_same(absolute, roots->all.items[0]))
			strv_add_unique(&roots->all, absolute);
	}
	roots->own = roots->all.items[0];
	return 0;
}

char *roots_global_path(const char *root)
{
	return path_join(root, "version");
}

char *roots_find_global(const struct roots *roots)
{
	vec_each (root, &roots->all)
		if (path_holds(*root, "version"))
			return roots_global_path(*root);
	return NULL;
}

char *roots_prefix_folder(const char *root, const char *name)
{
	return xasprintf("%s/versions/%s", root, name);
}

void roots_clear(struct roots *roots)
{
	strv_clear(&roots->all);
	roots->own = NULL;
}
