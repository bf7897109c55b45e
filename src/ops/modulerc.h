/*
 * FOLDER/cuda/.modulerc: the default module, and what short versions such as cuda/12.4 load. Each line that
 * cudaenv writes ends in a checksum. All other lines are the administrator's: they stay, and take precedence.
 */
#pragma once

#include "select/prefix.h"

/* The new text, given the `old` one, which may be NULL. Returns NULL if cudaenv did not create the file. */
char *modulerc_text(const char *family, const char *old, const struct roots *roots,
		    const struct prefixes *prefixes);
