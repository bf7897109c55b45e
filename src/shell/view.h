/*
 * A prefix's view: a folder derived from the toolkit, through which the environment steers compilers and
 * linkers. It is made at the first activation and never in the toolkit's own folders, so adopted toolkits,
 * read-only prefixes and those of earlier releases all have one. It can be deleted at any time.
 *
 *   include/, lib/   a link to each of the toolkit's headers and libraries, and to the driver's stubs
 *   cpath/           the same links as include/, for users who have another toolkit on CPATH
 *   guard/, libexec/ the guard's headers and programs: see guard.h
 *   prefix, toolkit  links to the prefix's folder and to the toolkit
 *   refresh.cmake    see refresh.h
 *
 * The search paths name these links and not the toolkit's folders, because CMake leaves a folder that the
 * compiler searches anyway out of its commands and run paths. Its builds would then need the environment.
 */
#pragma once

#include "select/prefix.h"

/* The variable that names the view of the selected prefix. */
#define VIEW_VARIABLE "CUDAENV_VIEW"
#define VIEW_REFRESH_SCRIPT "refresh.cmake"

/*
 * Makes or updates the view, and returns its path. It lies in the prefix's .cudaenv folder, or in the user's
 * cache if the user cannot write there. NULL on Windows, for a stand-alone tree, and if no folder can
 * be written.
 */
char *view_prepare(const struct prefix *prefix);
/* Fills `folder` as the view of a version that is not installed: its guard stops every CUDA build. */
must_check int view_prepare_empty(const char *folder, struct error *err);
/*
 * For a toolkit whose bin/nvcc is NVIDIA's own program, creates a twin: a tree of links to the toolkit in
 * which bin/nvcc is cudaenv's launcher. Returns its path, or NULL if the toolkit already has a launcher or
 * the twin cannot be created.
 */
char *view_prepare_twin(const struct prefix *prefix);
