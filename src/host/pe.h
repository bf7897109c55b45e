/* What a linker needs to know of a 64-bit DLL. The file is untrusted and never run. */
#pragma once

#include "base/error.h"
#include "base/mapping.h"
#include "base/strv.h"

/* Adds the names that it exports. A file that is truncated, or is not a 64-bit DLL, gives ERROR_CORRUPT. */
must_check int pe_exports(const struct mapping *dll, struct strv *names, struct error *err);
