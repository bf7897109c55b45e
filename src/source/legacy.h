/* Releases from before the manifests: runfiles and old cuDNN archives, known from the tables in share/. */
#pragma once

#include "source/source.h"

/* Whether a release is that old. NVIDIA lists manifests for some of these, but in an unusable format. */
bool legacy_covers(const char *product, struct version release);
void legacy_releases(const char *product, const struct platform *platform, struct strv *releases);
/* Adds the paths of a release's files: cuDNN has one for each CUDA. */
void legacy_locations(const char *product, struct version release, const struct platform *platform,
		      struct strv *locations);
void legacy_offer(const struct source *source, const struct query *query, struct components *offered);
/* NVIDIA's own address of the runfile at a location, or NULL. */
char *legacy_runfile_url(const char *location);
/* A cell of the row with this hash in the product's table, or NULL. */
char *legacy_cell(const char *product, const char *sha256, const char *column);
