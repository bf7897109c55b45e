/*
 * What a kind of source can do. A new kind is one file that fills this in, and one entry in the list in
 * source.c. Nothing outside that file asks which kind a source has: it asks for the properties here.
 */
#pragma once

#include "base/report.h"
#include "model/catalog.h"
#include "source/client_fetch.h"

struct source;

/* A request to a source for one release of one product. */
struct query {
	const char *product; /* "cuda", or a library's name */
	const char *label;   /* the release as the source spells it, such as 25.03.0 */
	struct version release;
	struct version cuda; /* the toolkit that it must work with */
	const struct platform *platform;
	const struct components *wanted; /* names and options */
	const struct components *held;   /* what the offer must agree with; may be NULL */
	bool names_only; /* the caller only asks what exists, so an offer needs only its name */
};

enum statics {
	STATICS_INSIDE, /* a component's archive has its large static libraries too */
	STATICS_APART,  /* they are separate archives, offered when a wanted component has `with_static` */
	STATICS_NONE,
};

struct source_kind {
	/*
	 * The prefix of its archives' locations, such as "conda:". Without the colon, it is the source's
	 * name. NULL for the kind whose locations are relative paths.
	 */
	const char *scheme;
	const char *catalog_column; /* names its packages for each component; NULL if it may have any */
	enum statics statics;
	bool is_complete;     /* authoritative: if it lacks a component of a release, don't ask the others */
	bool knows_minors;    /* it has X.Y versions only, so it cannot provide an exact X.Y.Z */
	bool is_incidental;   /* don't report that it lacks something */
	bool hashes_contents; /* its hashes are of installed contents, not of files: see unpack/installed.h */
	int client_room;      /* the disk space that its client needs, in percent of the archives' size */

	/* Returns 1 if a word of the list of sources is of this kind, and sets at least `source->shown`. */
	int (*open)(struct source *source, const char *word, struct error *err);
	/* Adds the labels of a product's releases, in any order. */
	int (*releases)(struct source *source, const char *product, const struct platform *platform,
			struct strv *labels, struct error *err);
	/*
	 * Optional, for kinds that can do this much faster than `releases`: sets `newest` to the newest CUDA
	 * release that starts with `asked`, or leaves it empty.
	 */
	int (*newest_toolkit)(struct source *source, struct version asked, const struct platform *platform,
			      struct version *newest, struct error *err);
	/* Adds those of the wanted components that the release has for this platform and toolkit, which may
	 * be none. ERROR_MISSING may say why. */
	int (*offer)(struct source *source, const struct query *query, struct components *offered,
		     struct error *err);
	/* Optional, where `releases` may name more than the source has: returns 1 if it has this release for
	 * the platform, and 0 if not. */
	int (*has_release)(struct source *source, const char *product, const char *label,
			   const struct platform *platform, struct error *err);
	/* A kind has either `address` or `fetch`. `address` gives a URL with any credentials, or a path. */
	char *(*address)(const struct source *source, const struct component *archive);
	/* Called first, and whenever the client has ended with files missing: see client_fetch.h. */
	int (*fetch)(struct source *source, struct client_fetch *client_fetch, struct error *err);
	void (*close)(struct source *source); /* may be NULL */
};

extern const struct source_kind redist_kind, conda_kind, wheels_kind, venv_kind, files_kind;
