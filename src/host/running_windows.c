#include "host/running.h"

/* Windows itself refuses to delete a loaded program or DLL, which folder_need_idle reports. */
void running_find_users(const char *folder, struct strv *processes)
{
	(void)folder;
	(void)processes;
}
