/* Converts strings, paths and errors between cudaenv and the Windows API. The caller frees the results. */
#pragma once

#include "base/memory.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

enum {
	LONGEST_PATH = 32768
};

wchar_t *win32_wide(const char *text);
char *win32_text(const wchar_t *text);
/* Absolute, and in the form \\?\C:\..., which has no limit of 260 characters. */
wchar_t *win32_path(const char *path);
/*
 * For starting a program or loading a DLL, where the \\?\ form does not work. A long path is shortened to its
 * 8.3 names, if it has any.
 */
wchar_t *win32_plain_path(const char *path);
/* Converts a Windows path back to C:/... or //server/... */
char *win32_path_text(const wchar_t *path);
/* Sets errno from the last error unless the call has succeeded, and returns 0 or -1. */
int win32_result(BOOL succeeded);
HANDLE win32_handle(int fd);
/*
 * Opens a file or a folder with all sharing allowed. On failure, sets errno and returns INVALID_HANDLE_VALUE.
 */
HANDLE win32_open(const char *path, DWORD rights, DWORD disposition, DWORD flags);

/* Restores the console's code page, before another program uses the console. */
void win32_leave_console(void);

#define auto_handle __attribute__((cleanup(cleanup_handle)))
void cleanup_handle(HANDLE *handle);
