/*
 * Which prefix an install starts from, and which prefix it ends in. Both steps only read receipts.
 *
 *     place_start ──> resolve ──> place_choose ──> use that prefix, extend it, or make one
 */
#pragma once

#include "model/contents.h"
#include "select/prefix.h"

enum order_target {
	INTO_ROOT,   /* the data directory */
	INTO_TREE,   /* a stand-alone tree */
	INTO_MIRROR, /* a mirror for other machines */
};

/* A request, and how it is to be installed. */
struct order {
	struct request request; /* its spec may be a prefix's name, with libraries to add */
	enum order_target target;
	struct strv cudnn_files, library_files;
	const struct lockfile *lock; /* this and the pointers below may be NULL */
	const struct platform *platform;
	const char *runfile, *name, *host_compiler;
	bool upgrade, no_fixups;
	bool only_adds; /* a new prefix gets only what the old one has, even if that lacks a compiler */
};

bool order_has_files(const struct order *order);
void order_clear(struct order *order);

struct start {
	struct prefix prefix;   /* the prefix that the install starts from; may be empty */
	bool serves;            /* it already meets the order */
	bool in_place;          /* it is the user's own, and will be changed */
	struct request request; /* the order's request, merged with that of the prefix or the lock */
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
	bool must_unite;        /* the plan must still be merged with that prefix's contents */
};

/*
 * A prefix that has a different build of something in the plan is kept, and the new prefix gets another name.
 */
must_check int place_choose(const struct roots *roots, const struct order *order, const struct start *start,
			    const struct plan *plan, struct destination *place, struct error *err);
void destination_clear(struct destination *place);
/* Whether it is adopted or in a shared data directory, so that cudaenv must not change it. */
bool place_is_foreign(const struct roots *roots, const struct prefix *prefix);
