#pragma once

#include "host/soname.h"
#include "select/prefix.h"

char *range_remedy(const struct toolkit_range *range, const struct prefixes *installed);
