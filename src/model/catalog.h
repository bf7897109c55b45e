/* The components that can be installed (share/components.tsv), and their aliases. */
#pragma once

#include "base/data.h"
#include "model/request.h"

void catalog_load(struct table *catalog);
/* A cell of a component's row; "" if there is none. */
const char *catalog_cell(const struct table *catalog, const char *name, const char *column);
/* Whether it is part of the toolkit, unlike the libraries with releases of their own. */
bool catalog_in_toolkit(const struct table *catalog, const char *name);
/* The name that users see and type. It stays the same when NVIDIA renames a component. */
const char *catalog_short_name(const struct table *catalog, const char *name);
/* Finds a component under this name, or under another name that NVIDIA has used for it. */
const struct component *catalog_find(const struct table *catalog, const struct components *list,
				     const char *name);
/* The smallest profile that holds it in that release. */
enum profile catalog_profile(const struct table *catalog, const char *name, struct version cuda);
/* Whether NVIDIA's own release is known to have it. */
bool catalog_release_has(const struct table *catalog, const char *name, struct version cuda);
/* Adds NVIDIA's names for a component that the user has named. */
must_check int catalog_resolve(const struct table *catalog, const char *word, struct strv *names,
			       struct error *err);
