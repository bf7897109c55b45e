/* Writes the files of a view. Each step can be repeated, and can run in several processes at once. */
#pragma once

#include "select/prefix.h"

/* With an empty prefix, writes the view of a version that is not installed. */
must_check int view_write(const char *view, const struct prefix *prefix, struct error *err);
must_check int view_write_twin(const char *twin, const struct prefix *prefix, struct error *err);
