/* NVIDIA's site, or a mirror of its layout. Manifests are cached for use when it is unreachable. */
#pragma once

#include "source/source.h"

/* The address of the source "nvidia": CUDAENV_NVIDIA_URL, or else NVIDIA's own. */
const char *redist_nvidia_base(void);
/* The text at a location. ERROR_MISSING if the source has none. */
must_check int redist_document(struct source *source, const char *location, struct strbuf *text,
			       struct error *err);
/* Where a mirror keeps an archive: at its own location, or by its hash if it is of another kind. */
char *redist_location_of_copy(const struct component *archive);
/* The address of such a copy by hash. NULL unless the source is a mirror, and the archive of another kind. */
char *redist_address_of_copy(const struct source *source, const struct component *archive);
