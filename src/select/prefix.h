/*
 * Installed prefixes, and which of them a spec selects. Only names and receipts are read. A prefix that
 * belongs to a Python environment matches its exact name and no version, so that it is never selected for
 * another project.
 */
#pragma once

#include "base/report.h"
#include "model/lockfile.h"
#include "model/receipt.h"
#include "select/roots.h"

/* The location in a prefix for this machine's platform. */
#define PREFIX_NVCC "bin/nvcc" OS_EXE

struct prefix {
	char *name; /* NULL: no prefix */
	char *root;
	char *folder;           /* DATA/versions/NAME */
	char *path;             /* the toolkit: `folder`, or an adopted toolkit's own */
	struct receipt receipt; /* without its files */
};

struct prefixes {
	VEC(struct prefix);
};

must_check int prefix_open(const char *root, const char *name, struct prefix *prefix, struct error *err);
/* Fails if the prefix is adopted and its toolkit no longer exists. */
must_check int prefix_check_present(const struct prefix *prefix, struct error *err);
/* Refuses a toolkit that belongs to a Python environment, for a use that other projects would share. */
must_check int prefix_check_general(const struct prefix *prefix, struct error *err);
/* Whether it belongs to a Python environment that is gone, or that has moved to another CUDA minor. */
bool prefix_is_orphaned(const struct prefix *prefix);
/* Whether its versions are ones that the spec allows. Its name is ignored. */
bool prefix_fits_spec(const struct prefix *prefix, const struct spec *spec);
/* The toolkit's folder of libraries. */
char *prefix_library_folder(const char *path);
void prefix_clear(struct prefix *prefix);

/*
 * Adds a data directory's prefixes, oldest release first. An unreadable prefix is reported, or is an error if
 * `reporter` is NULL.
 */
must_check int prefixes_list(const char *root, struct prefixes *list, struct reporter *reporter,
			     struct error *err);
must_check int prefixes_list_all(const struct roots *roots, struct prefixes *list, struct reporter *reporter,
				 struct error *err);
void prefixes_clear(struct prefixes *list);

/*
 * Finds the best match among the prefixes that satisfy `lock`, if there is one. Leaves `found` empty if
 * nothing matches. Uses the first data directory that has a match, unless that match only adds a library that
 * `spec` does not ask for.
 */
must_check int prefix_match(const struct roots *roots, const struct spec *spec, const struct lockfile *lock,
			    struct prefix *found, struct error *err);
