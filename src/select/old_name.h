/*
 * Early releases accepted names such as 12.4-cutensor or 12.4_nccl for a prefix, which now read as a version
 * with a library. The prefix cannot be renamed, because builds hold its path and pins in any project may hold
 * its name. So such a name still selects its prefix while that is installed, and locking a project migrates
 * its pin to the prefix's versions.
 */
#pragma once

#include "model/spec.h"

/* spec_parse for text that selects a prefix. The name of such a prefix gives SPEC_NAME. */
must_check int old_name_parse_spec(const char *text, struct spec *spec, struct error *err);
/* Whether old_name_parse_spec found this name. */
bool old_name_is(const struct spec *spec);
