/* The user's list of sources, which are queried in order. kind.h describes what each kind can do. */
#pragma once

#include "model/plan.h"
#include "net/http.h"
#include "source/kind.h"

struct source {
	const struct source_kind *kind;
	char *shown; /* its name, or its address with no secret */
	char *base;  /* a URL with any credentials, or an absolute path; NULL if it has no address */
	const struct sources *owner;
	bool unreachable;
	char *address_word; /* how the user named it, if `shown` leaves part of that out */
	bool is_candidate;  /* one of several stored addresses with the host that a receipt names */
	struct http http;
	struct strv manifests_used; /* their locations */
	void *state;                /* the kind's own */
};

struct sources {
	VEC(struct source);
	bool named;             /* by the user; otherwise they are the default */
	bool names_environment; /* the user's list has `venv` */
	bool offline;
	struct strv recalled; /* the names that have been looked up in the stored addresses */
	char *cache;          /* a folder for manifests; may be NULL */
	bool writes_cache;    /* only while holding the data directory's lock */
	struct table catalog;
	struct reporter *reporter;
};

/* `list` holds sources separated by spaces or commas; NULL means the default. `sources` must not move. */
must_check int sources_init(struct sources *sources, const char *list, struct reporter *reporter,
			    struct error *err);
/* Moves or adds a source to the front, by the name that is shown for it. An unknown name changes nothing. */
void sources_put_first(struct sources *sources, const char *shown);
/* Unless the user has named the sources, adds the one that a receipt names, if it is not in the list yet. */
void sources_recall(struct sources *sources, const char *shown);
/* Stores the full addresses of the sources that the plan's receipt will name by their hosts alone. */
void sources_remember(const struct sources *sources, const struct plan *plan);
/* Keeps the sources that a mirror can copy, and says whether one is left. */
bool sources_keep_copyable(struct sources *sources);
void sources_clear(struct sources *sources);
/* Opens a single source that is not in the list. */
must_check int source_open(const struct sources *sources, const char *word, struct source *source,
			   struct error *err);
void source_clear(struct source *source);

#define SOURCE_UNREACHABLE_HINT "check the network or https_proxy, or name a mirror or 'conda' with --source"

struct question {
	/*
	 * Returns 1 if this source answered the question fully, and 0 if the next source should be asked for
	 * the rest.
	 */
	int (*ask)(struct source *source, void *context, struct error *err);
	void *context;
	bool needs_exact_release;
	bool complete_last; /* ask the sources with NVIDIA's manifests after the others */
};

/*
 * Asks each source in turn. Moves on if a source lacks the item or is unreachable; any other failure stops
 * the search. Returns 1 if a source answered fully, and 0 if some responded but none answered fully.
 */
must_check int sources_ask(struct sources *sources, struct question question, struct error *err);
/* Adds the labels of a product's releases, oldest first. */
must_check int source_releases(struct source *source, const char *product, const struct platform *platform,
			       struct strv *labels, struct error *err);
/* Returns 1 if the source really has a release that it lists, and 0 if not. */
must_check int source_has_release(struct source *source, const char *product, const char *label,
				  const struct platform *platform, struct error *err);
/* The address of an archive of its own kind, without secrets; NULL if a client fetches it. */
char *source_shown_address(const struct source *source, const struct component *archive);
/* For kinds: adds an archive of this source under the name and with the options of `wanted`. */
struct component *source_add_offer(const struct source *source, const struct component *wanted,
				   struct component found, struct components *offered);

/* The kind that an archive's location belongs to; NULL if this cudaenv knows none. */
const struct source_kind *source_kind_of(const struct component *archive);
/* Whether its hash is that of a file, and not of an installed wheel's contents. */
bool source_has_file(const struct component *archive);
/* The first source that could have the archive, or NULL. */
struct source *sources_find(const struct sources *sources, const struct component *archive);
/* Whether the archive came from one of these sources. */
bool sources_gave(const struct sources *sources, const struct component *archive);
/* Returns the display name of the source that an archive in a receipt came from. */
char *source_name_of(const struct component *archive);
