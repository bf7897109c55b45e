/*
 * The addresses of sources: URLs and folders.
 *
 * An address is a source's base plus a path. The path comes from a manifest and is public. Any part of a
 * user's base but the scheme and the host may be a secret, so only those two are shown or put in a receipt.
 */
#pragma once

#include "base/memory.h"

#define URL_NVIDIA "https://developer.download.nvidia.com/compute"
/* Stands for the path and the query of a base. */
#define URL_HIDDEN "..."

bool url_is_remote(const char *address);
/* Whether it is on one of NVIDIA's public download hosts. */
bool url_is_nvidias(const char *address);
/* The path that a file:// URL names, with %20 and the like decoded; any other text as it is. */
char *url_to_path(const char *address);
/* The address of `path` below `base`. A URL's query stays at the end. */
char *url_join(const char *base, const char *path);
/* A base as it is shown: "https://host/...", or "https://host" if it has no path and no query. A folder and
 * NVIDIA's addresses stay as they are. */
char *url_redact(const char *base);
/* The address of `path` below `base` as it is shown: "https://host/.../PATH". */
char *url_shown(const char *base, const char *path);
/* The base of an address that ends in `path`, or NULL if it does not. */
char *url_base(const char *address, const char *path);
