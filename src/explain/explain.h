/* What the errors in a build or run log mean on this machine. The rules are in share/errors. */
#pragma once

#include "model/finding.h"
#include "select/prefix.h"

/* Reads to the end of `fd`, in constant memory. */
must_check int explain_log(int fd, const struct roots *roots, struct reporter *reporter,
			   struct findings *findings, struct error *err);
/* Explains a short text from its own words, without looking at this machine. */
must_check int explain_text(const char *text, struct findings *findings, struct error *err);
/* The first remedy for a program that cannot load these CUDA libraries. The caller owns its strings. */
must_check int explain_missing_libraries(const struct strv *sonames, const struct roots *roots,
					 struct reporter *reporter, struct remedy *remedy, struct error *err);
