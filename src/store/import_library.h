/*
 * Import libraries, through which programs for Windows are linked to a DLL. They are generated directly,
 * without a compiler.
 */
#pragma once

#include "base/strbuf.h"
#include "base/strv.h"

/* For x64, in the form of Microsoft's "PE Format", section "Import Library Format". */
void import_library_write(struct strbuf *out, const char *dll, const struct strv *functions);
