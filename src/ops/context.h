/* The state that every operation needs. Each command creates one and passes it down. */
#pragma once

#include "choose/machine.h"
#include "select/roots.h"
#include "source/source.h"

/* It must not be moved or copied, because the sources point back to their list. */
struct context {
	const struct roots *roots;
	struct reporter *reporter;
	int jobs; /* how many cores unpack archives */
	struct sources sources;
	struct machine machine;
};

static inline void context_clear(struct context *context)
{
	sources_clear(&context->sources);
	machine_clear(&context->machine);
}
