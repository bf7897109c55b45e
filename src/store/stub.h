/* Stub libraries, for linking where there is no driver. They are generated directly, without a compiler. */
#pragma once

#include "base/strbuf.h"
#include "base/strv.h"

/* An ELF shared object for x86_64 or aarch64 (`machine`), in which every function returns `result`. */
void stub_write(struct strbuf *out, int machine, const char *soname, const struct strv *functions,
		uint16_t result);
