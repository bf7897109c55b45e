/*
 * Where an install starts from, and which prefix it ends in. Both read receipts, and change nothing.
 *
 *     place_start ──> resolve ──> place_choose ──> use that prefix, extend it, or make one
 */
#pragma once

#include "model/contents.h"
#include "select/prefix.h"

enum order_target {
	INTO_ROOT,   /* the data directory */
	INTO_TREE,   /* a stand-alone tree */
	INTO_MIRROR, /* which serves other machines */
};

/* A request, and how it is to be installed. */
struct order {
	struct request request; /* its spec may be a prefix's name, with libraries to add */
	enum order_target target;
	struct strv cudnn_files, library_files;
	const struct lockfile *lock; /* this and what follows may be NULL */
	const struct platform *platform;
	const char *runfile, *name, *host_compiler;
	bool upgrade, no_fixups;
	bool only_adds; /* a new prefix has what the old one has, even if that is no compiler */
};

/* Whether it asks for nothing but the presence of a match. */
bool order_is_plain(const struct order *order);
bool order_has_files(const struct order *order);
void order_clear(struct order *order);

struct start {
	struct prefix prefix;   /* what the install goes on from; may be empty */
	bool serves;            /* it meets the order as it is */
	bool in_place;          /* it is ours, and the one to change */
	struct request request; /* the order's, merged with what that prefix or the lock was asked for */
	struct plan held;
	struct strv borrowed; /* the components that the base of `held` has */
};

/* Without `roots` no installed prefix is considered. */
must_check int place_start(const struct roots *roots, const struct table *catalog, const struct order *order,
			   struct start *start, struct error *err);
void start_clear(struct start *start);

struct destination {
	char *name;
	struct prefix existing; /* the prefix of that name, if there is one */
	bool must_unite;        /* the plan has yet to take in what that prefix holds */
};

/* A prefix that has another build of something in the plan stays, and the new one goes beside it. */
must_check int place_choose(const struct roots *roots, const struct order *order, const struct start *start,
			    const struct plan *plan, struct destination *place, struct error *err);
void destination_clear(struct destination *place);
/* Whether it is adopted or in a shared root, and so not ours to change. */
bool place_is_foreign(const struct roots *roots, const struct prefix *prefix);
