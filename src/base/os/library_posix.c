/* This is a separate file because the static shim cannot link dlopen. */
#include "base/memory.h"

#include <dlfcn.h>
#include <link.h>

void *os_own_library(const char *name)
{
	return dlopen(name, RTLD_LAZY);
}

char *os_library_path(void *library)
{
	struct link_map *map;

	return library && dlinfo(library, RTLD_DI_LINKMAP, &map) == 0 ? xstrdup(map->l_name) : NULL;
}
