/* Python's environment markers (PEP 508), evaluated for this machine. */
#pragma once

#include "base/version.h"

enum marker_verdict {
	MARKER_INVALID,
	MARKER_NEVER,
	MARKER_OTHER_PYTHON, /* it holds, but only for another version of Python */
	MARKER_HOLDS,
};

/* An empty marker holds, and so does any comparison of extras or of the kernel's version. */
enum marker_verdict marker_judge(const char *marker, struct version python);
