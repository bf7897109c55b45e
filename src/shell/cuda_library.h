/* Recognizes CUDA's libraries among the files of a link, and finds which CUDA they were built for. */
#pragma once

#include "base/version.h"

/* What `cudaenv add` calls the library with this file name, such as "cublas"; NULL if it is not CUDA's. */
const char *cuda_library_name(const char *file);
/* The version of the toolkit whose headers lie beside the library; empty if there are none. */
struct version cuda_library_toolkit(const char *path);
/* The CUDA major version that the library's own contents name, or 0. */
int cuda_library_major(const char *path);
