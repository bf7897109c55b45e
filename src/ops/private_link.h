/* Makes the system link point to another toolkit for this process and its children only. Linux only. */
#pragma once

#include "base/error.h"

/*
 * Moves this process, which must have one thread, into a mount namespace in which `link` leads to `toolkit`.
 * `toolkit_link` is a symbolic link to the toolkit, or NULL. An ordinary user also gets a user namespace with
 * the same ids, in which setuid programs do not work and other users' files appear to belong to nobody.
 */
must_check int private_link_enter(const char *link, const char *toolkit, const char *toolkit_link,
				  struct error *err);
