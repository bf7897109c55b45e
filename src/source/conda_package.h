/* Parses the packages in a conda client's search results. */
#pragma once

#include "model/component.h"

struct conda_package {
	char *name, *version, *build, *license;
	char *url; /* as the client printed it, and only ever passed back to it; may be NULL */
	char sha256[SHA256_TEXT];
	int64_t size, build_number;
	struct strv depends;
	/* The CUDA minors that it accepts; an empty bound is open. */
	struct version cuda_min, cuda_below;
};

struct conda_packages {
	VEC(struct conda_package);
};

/* Whether a client has masked a secret in an address, which makes the address unusable. */
bool conda_is_masked(const char *url);
/*
 * Adds the packages of a search that printed `text` and ended with `status`; with `channel`, only those whose
 * address has that word. Returns false if the output is not a valid search result.
 */
bool conda_packages_read(struct conda_packages *found, const char *text, int status, const char *channel);
void conda_packages_clear(struct conda_packages *packages);
