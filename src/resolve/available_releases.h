/* What a person choosing among releases wants to know of each, short of resolving it. */
#pragma once

#include "choose/machine.h"
#include "source/source.h"

/* Adds those of the CUDA releases for which none of the sources has nvcc. `platform` may be NULL, for this
 * machine's. */
must_check int available_without_compiler(struct sources *sources, const struct platform *platform,
					  const struct strv *labels, struct strv *lacking, struct error *err);
