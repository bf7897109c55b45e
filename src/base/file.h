/* Reading and writing single files. Every write, sync and close is checked. */
#pragma once

#include "base/error.h"
#include "base/strbuf.h"

#include <sys/types.h>
#include <time.h>

/* Opens a regular file for reading; a FIFO or a folder is an error, never a wait. */
must_check int file_open(const char *path, int *fd, int64_t *size, struct error *err);
/* Appends a regular file of at most `limit` bytes. */
must_check int file_read(const char *path, int64_t limit, struct strbuf *out, struct error *err);
/* The text of `folder`/`name` (`folder` may be NULL), or NULL: for files that need not be there. */
char *file_text(const char *folder, const char *name);
/* -1 if there is no such file. */
int64_t file_size(const char *path);

/* For the times of two files. */
bool time_is_later(struct timespec a, struct timespec b);

must_check int fd_write(int fd, const void *data, size_t len, const char *path, struct error *err);
must_check int fd_close(int *fd, const char *path, struct error *err);

/* Makes a file that must not exist. Not synced: the caller syncs the tree. */
must_check int file_create(const char *path, const char *text, size_t len, mode_t mode, struct error *err);
/* Atomic, even across a crash: writes a temporary file, syncs it, renames it and syncs the folder. */
must_check int file_replace(const char *path, const char *text, size_t len, mode_t mode, struct error *err);
/* The same for a symbolic link. */
must_check int file_replace_link(const char *path, const char *target, struct error *err);
/*
 * file_replace for a file of the user's, which keeps its mode; if it is a link, that stays and its target is
 * written. A cloned project may hold a link to anything, so the caller first checks what it leads to.
 */
must_check int file_rewrite(const char *path, const char *text, size_t len, struct error *err);
must_check int file_rename(const char *from, const char *to, struct error *err);
/* A file that is not there is no error. */
must_check int file_remove(const char *path, struct error *err);
#define FILE_TEMPORARY_SUFFIX ".cudaenv-new"
/* Where the next version of `path` is written first. The name is fixed, so a second run reuses it. */
char *file_temporary_name(const char *path);

/* Remembers which ways of sharing data have failed, so that each is tried once a tree. */
struct sharing {
	bool no_reflink, no_hard_link;
};

/* Makes `to`, which must not exist, from `from`: by reflink, else hard link, else copy. */
must_check int file_share(const char *from, const char *to, mode_t mode, struct sharing *sharing,
			  struct error *err);
