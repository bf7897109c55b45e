/* Folders and whole trees. No function here follows a symbolic link that lies inside the tree. */
#pragma once

#include "base/error.h"
#include "base/strv.h"

#include <sys/stat.h>

/* Like mkdir -p. */
must_check int folder_make(const char *path, struct error *err);
must_check int folder_make_parent(const char *path, struct error *err);
/* Adds the names in a folder, sorted. A folder that is not there is empty. */
must_check int folder_list(const char *path, struct strv *names, struct error *err);
/* Makes everything below it durable, with one call in place of one for each of thousands of headers. */
must_check int folder_sync_tree(const char *path, struct error *err);
/* Lets its owner change a folder that was made read-only. */
void folder_unlock(const char *path);
/* Like rm -rf, but a read-only folder of this user's is no obstacle. */
must_check int folder_remove(const char *path, struct error *err);
/*
 * After a removal has failed with `err`: moves the rest to a staging name, out of everyone's way, and
 * gives that in the hint. Returns -1.
 */
int folder_abandon(const char *path, struct error *err);
/* folder_remove, and folder_abandon if that fails. */
must_check int folder_discard(const char *path, struct error *err);
/* Refuses if a running program keeps a file at or below `path` from being replaced (Windows only). */
must_check int folder_need_idle(const char *path, struct error *err);
/* Refuses unless the file system of `path`, which need not exist yet, has that much room. */
must_check int folder_need_space(const char *path, int64_t bytes, struct error *err);

/* Called for all but folders, in sorted order, with the path from the top. */
typedef void folder_visitor(void *context, const char *path, const struct stat *info);
must_check int folder_walk(const char *top, folder_visitor *visit, void *context, struct error *err);
/* The bytes of a tree's files, or of a single file; 0 if it cannot be read. */
int64_t folder_size(const char *path);

/* A tree that is removed at the end of its scope, unless `path` has been taken. */
struct staging {
	char *path;
};

/* Where a tree is made before it is renamed to `destination`: beside it, hidden, and marked as ours. */
char *staging_path(const char *destination);
/* Takes `path`, and makes an empty folder there in place of any leftover. */
must_check int staging_init(struct staging *staging, char *path, struct error *err);
/* Renames the tree, which the caller has synced, to `destination`. */
must_check int staging_commit(struct staging *staging, const char *destination, struct error *err);
void staging_clear(struct staging *staging);
