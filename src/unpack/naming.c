#include "unpack/naming.h"
#include "base/path.h"
#include "base/text.h"

char *naming_flatten(const char *path)
{
	static const char *const folders[][2] = {{"lib/pkgconfig", "pkgconfig"},
						 {"lib64/pkgconfig", "pkgconfig"},
						 {"pkg-config", "pkgconfig"},
						 {"lib64", "lib"}};
	const char *target = text_after(path, "targets/");

	if (target)
		path = strchr(target, '/') ? strchr(target, '/') + 1 : "";
	for (size_t i = 0; i < COUNT(folders); i++)
		if (path_below(path, folders[i][0]))
			return xasprintf("%s%s", folders[i][1], path + strlen(folders[i][0]));
	return xstrdup(path);
}

bool naming_is_static(const char *path)
{
	const char *name = path_name(path);

	return text_ends(name, ".a") && strstr(name, "_static") && !text_after(name, "libcudart_") &&
	       !text_after(name, "libnvptxcompiler_");
}
