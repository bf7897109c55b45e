/* The running processes that use a toolkit. */
#pragma once

#include "base/strv.h"

/*
 * Adds "1234 (make)" for each process that has a file below `folder` mapped, or was started with it selected.
 * Only this machine's processes are visible, and other users' only to the superuser.
 */
void running_find_users(const char *folder, struct strv *processes);
