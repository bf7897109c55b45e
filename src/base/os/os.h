/*
 * What differs between POSIX and Windows. The rest of cudaenv is written to POSIX and to this header, and
 * libc_windows.h gives Windows the POSIX calls that have a counterpart there. Of the twins NAME_posix.c and
 * NAME_windows.c, here or elsewhere, a build takes one.
 *
 * Text is UTF-8, and the paths that cudaenv makes have '/' on both. Functions that return -1 set errno.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
#include "base/os/libc_windows.h"
#define OS_IS_WINDOWS true
#define OS_EXE ".exe"
#define OS_SLASHES "/\\"
#define OS_LIST ";"
#define OS_LIST_NAME "semicolon"
#define OS_HOME "USERPROFILE"
#define OS_PYTHON "python"
/*
 * No path can start with this, so /etc and the like are never found. Any user may create C:\etc, so it cannot
 * be trusted.
 */
#define OS_UNIX_TOP "|"
#define OS_PRINTF gnu_printf
#define os_compare_variables strncasecmp
#else
#define OS_IS_WINDOWS false
#define OS_EXE ""
#define OS_SLASHES "/"
/* Between the entries of PATH. */
#define OS_LIST ":"
#define OS_LIST_NAME "colon"
#define OS_HOME "HOME"
#define OS_PYTHON "python3"
/* The prefix for /etc, /proc and the like. */
#define OS_UNIX_TOP ""
#define OS_PRINTF printf
#define os_compare_variables strncmp
#endif

/* The first call of main. */
void os_start(int *argc, char ***argv);
/*
 * Calls `handler` on Ctrl-C and other termination signals. A write that would raise a fatal signal fails
 * instead.
 */
void os_catch_interrupts(void (*handler)(int number));
/* Ends the process with that signal, so that a shell loop around it stops too. */
void os_die_of(int number);
/* This program's file, or NULL. */
char *os_self(void);
/* The cores that this process may run on. */
int os_cores(void);
/* Maps a large buffer whose untouched pages use no memory. NULL on failure. */
void *os_map_pages(size_t size);
void os_unmap_pages(void *pages, size_t size);
/* 0 if `fd` is no terminal. */
int os_terminal_width(int fd);
/* Loads a library that cudaenv was built with. */
void *os_own_library(const char *name);
/* The file of a library that dlopen has loaded, or NULL. */
char *os_library_path(void *library);

/* The length of the "/", "C:/" or "//server/share/" that a path starts with; 0 for a relative one. */
size_t os_root_length(const char *path);
/* The path made absolute, though not normalized. */
char *os_anchor(const char *path);
/* The path as this system's other programs write it. NULL gives NULL. */
char *os_spelling(const char *path);
/* The form of the path that lets a library open it, however long it is. */
char *os_long_spelling(const char *path);
/* Why a file cannot have this relative path here, or NULL. */
const char *os_name_fault(const char *path);

bool os_may_run(const char *path);
/* A file at or below `path` that a running program keeps from being replaced or deleted, or NULL. */
char *os_find_in_use(const char *path);
/* Whether the file system of `path` is mounted noexec. */
bool os_forbids_programs(const char *path);
/* In bytes; -1 if it is not known. */
int64_t os_free_space(const char *path);
/* Makes the empty file `to` share the data of `from`. */
int os_reflink(int to, int from);
/* Copies at most that much from one file's position to the other's, and returns how much. */
int64_t os_copy(int to, int from, size_t most);
/* Starts writing a part of a file to disk, so that a later sync is faster. */
void os_write_back(int fd, int64_t offset, int64_t len);
/* Closes a file that was written. After it, os_sync_folder of a tree makes the file durable. */
int os_close_written(int fd);
/* Makes a folder's entries durable, or with `tree` all that is below it. */
int os_sync_folder(const char *path, bool tree);
