/* Windows has no views: ordinary users cannot make symbolic links there. */
#include "shell/view.h"

char *view_prepare(const struct prefix *prefix)
{
	(void)prefix;
	return NULL;
}

int view_prepare_empty(const char *folder, struct error *err)
{
	(void)folder;
	(void)err;
	return 0;
}

char *view_prepare_twin(const struct prefix *prefix)
{
	(void)prefix;
	return NULL;
}
