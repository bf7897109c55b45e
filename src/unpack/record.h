/* The RECORD of an installed wheel: each file that it brought, with its hash. */
#pragma once

#include "model/listing.h"

/* Adds the files that have a place in the component layout, by their paths from site-packages. */
must_check int record_parse(const char *text, struct listing *files, struct error *err);
/* Adds every path, unchecked. */
void record_list_paths(const char *text, struct strv *paths);
