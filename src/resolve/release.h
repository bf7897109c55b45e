/* Finding the newest release at a source that meets a request, and listing releases. */
#pragma once

#include "source/source.h"

/* Returns 1 if the release serves, and 0 if an older one is to be tried. */
typedef int release_trial(struct source *source, const char *label, void *context, struct error *err);

/* Tries the releases that start with `asked`, newest first. Returns 1 if one served. `labels` gains all that
 * the source has, unless the first guess served without a listing. */
must_check int release_find(struct source *source, const char *product, struct version asked,
			    const struct platform *platform, release_trial *trial, void *context,
			    struct strv *labels, struct error *err);
/* The same for the toolkit, with ERROR_MISSING if none serves. `platform` may be NULL, for this machine's. */
must_check int release_find_toolkit(struct source *source, struct version asked,
				    const struct platform *platform, release_trial *trial, void *context,
				    struct error *err);
/* Returns 1 if the source has this CUDA release for the platform. */
must_check int release_exists(struct source *source, const char *label, const struct platform *platform,
			      struct error *err);
/* The releases of a product that the sources have, oldest first. `platform` may be NULL, for this machine's.
 * A source that fails is reported, and is an error only if nothing can be listed. */
must_check int release_list(struct sources *sources, const char *product, const struct platform *platform,
			    struct strv *labels, struct error *err);
