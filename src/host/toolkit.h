/* Reads the versions of the CUDA toolkit or cuDNN in a folder. Nothing in the folder is run. */
#pragma once

#include "model/library.h"

/*
 * From version.json, version.txt, the headers or the runtime's file name. Empty if the folder is not a
 * toolkit.
 */
struct version toolkit_version(const char *path);
/* A library's version from its header. Empty if there is none. */
struct version toolkit_header_version(const char *path, int library);
/* The same, or else from its file's name. */
struct version toolkit_library_version(const char *path, int library);
/* Adds the real paths of the toolkits that NVIDIA's installers and distributions have put on this machine. */
void toolkit_find_all(struct strv *paths);
