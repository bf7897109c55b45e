/* Windows' rules for file names. They also apply on Linux, when it builds a prefix for Windows. */
#pragma once

/* Windows compares names in upper case. The result is only for comparing. */
char *windows_name_fold(const char *path);
/* Why a relative path is invalid or means something else on Windows, or NULL. */
const char *windows_name_fault(const char *path);
