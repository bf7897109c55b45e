/*
 * DATA/environments/ID: what cudaenv remembers about one Python environment. It is kept outside the
 * environment, where only `attach` may write. docs/formats.md lists the files.
 */
#pragma once

#include "base/error.h"
#include "base/strv.h"

#define PYTHON_STATE_ATTACHED "attached" /* the name of the prefix that `attach` gave it */

/* Ten hex digits for a folder's name. It is FNV-1a, so it does not resist deliberate collisions. */
char *python_state_hash(const char *text);
/* "myproject-1a2b3c4d5e", from the environment's real path. Safe in a prefix's name. */
char *python_state_id(const char *environment);
/* The path of one of its files. */
char *python_state_path(const char *root, const char *environment, const char *name);
/* The text of that file, or NULL. */
char *python_state_read(const char *root, const char *environment, const char *name);
/* Replaces that file, unless it already has this text. Text that starts with "#!" is made executable. */
must_check int python_state_write(const char *root, const char *environment, const char *name,
				  const char *text, struct error *err);

/*
 * Whether an environment, or a file in one, has been deleted. One that is only unreadable does not count as
 * deleted.
 */
bool python_state_is_gone(const char *environment);
/* Adds the state folders of deleted environments. */
void python_state_list_orphans(const char *root, struct strv *folders);
/* Adds the existing environments to which the prefix of that name is attached. */
void python_state_list_attached(const char *root, const char *name, struct strv *environments);
