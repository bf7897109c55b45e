/* What an install is to end in: which prefix, and what its receipt will say. */
#pragma once

#include "ops/fetch.h"
#include "select/prefix.h"

struct install_request {
	struct spec spec; /* a name's spec may ask for a cuDNN too */
	struct wishes wishes;
	struct strv cudnn_files, library_files;
	const struct lockfile *lock; /* this and what follows may be NULL */
	const struct platform *platform;
	const char *runfile, *name, *host_compiler;
	bool upgrade, no_fixups;
};

struct target {
	char *name;
	struct receipt receipt;
	struct prefix existing; /* the prefix of that name, if there is one */
	bool is_foreign;        /* it is adopted or shared, and serves as it is */
};

/*
 * Without `roots` no installed prefix is considered. Without `workspace` nothing is written, and
 * the user's own files are not looked into.
 */
must_check int target_resolve(const struct roots *roots, const struct workspace *workspace,
			      struct sources *sources, const struct install_request *request,
			      struct target *target, struct error *err);
/* Whether the request asks for nothing but the presence of a match. */
bool install_request_is_plain(const struct install_request *request);
void target_release(struct target *target);
void install_request_release(struct install_request *request);
