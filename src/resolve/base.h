/* Plans that link to the files of a shared or adopted toolkit, their base. */
#pragma once

#include "model/contents.h"

/*
 * Turns the plan of the toolkit at `path` into a plan that links to that toolkit, and has no archives of its
 * own.
 */
void base_borrow(struct plan *plan, const char *path);
/*
 * Replaces the links to a shared base with that base's archives. Returns false for an adopted base, which has
 * none.
 */
bool base_absorb(const struct table *catalog, struct plan *plan);
/*
 * Adds the base's components to `borrowed`. Links cannot add what the base lacks of a profile, or hide what
 * it has. For such a request a shared base is absorbed, and an adopted base is an error.
 */
must_check int base_check(const struct table *catalog, const struct request *asked, struct plan *plan,
			  struct strv *borrowed, struct error *err);
