/*
 * Combines what a project declares with its more specific evidence, such as the README's
 * `pip install torch --index-url .../cu121` beside a bare `torch`. Whether a combination fits is for the
 * chooser to say: if it does not, the next tier is tried.
 */
#pragma once

#include "project/project.h"

/* Adds the combinations, the most specific in the lowest tier, and returns the next free tier. */
int variants_refine(const struct project *project, const struct variants *declared,
		    struct variants *variants);
