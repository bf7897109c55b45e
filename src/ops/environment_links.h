/* The part of a prefix that consists of links to the files of its Python environment. */
#pragma once

#include "store/layout.h"

/* The receipt's plan without the linked components: what the store has to supply. */
void environment_links_stored_plan(const struct receipt *receipt, struct plan *stored);
/* Adds the links, in place of any other files of the same libraries. Call it right after layout_init. */
must_check int environment_links_add(struct layout *layout, const struct receipt *receipt, struct error *err);
