#include "base/path.h"
#include "select/program.h"
#include "select/shim_origin.h"

int shim_origin_record(const char *folder, const char *installed, struct error *err)
{
	(void)folder;
	(void)installed;
	(void)err;
	return 0;
}

bool shim_copy_is_outdated(const char *folder, const char *installed)
{
	auto_free char *copy = path_join(folder, SHIM_COPY);

	return path_exists(copy) && !program_leads_to(copy, installed);
}

void shim_origin_follow(char **argv)
{
	(void)argv;
}
