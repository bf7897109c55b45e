/* Searches and downloads from one conda channel, through the client. */
#pragma once

#include "source/conda_client.h"
#include "source/source.h"

#define CONDA_SCHEME "conda:"

/* The ways of asking for packages, in the order in which they are tried. */
enum conda_way {
	CONDA_BY_ADDRESS, /* needs no index and no solver */
	CONDA_BY_OTHER_SPELLING,
	CONDA_BY_NAME,
};

struct conda_channel {
	struct conda_client client;
	const struct sources *owner;

	/* Cached search results, because each search takes a second or more. */
	const struct platform *platform;
	struct strv usable; /* the names of all packages in the catalog */
	struct strv searched;
	struct conda_packages packages;

	/* The state of the current download. */
	enum conda_way way;
	struct error first_failure;
};

/* Adds a component's entries in the catalog, each with its mark. */
void conda_entries(const struct table *catalog, const struct platform *platform, const char *component,
		   struct strv *entries);
const char *conda_unmarked(const char *entry);

/* Makes sure that `packages` has all of this name. Earlier pointers into it become invalid. */
must_check int conda_channel_search(struct conda_channel *channel, const struct platform *platform,
				    const char *name, struct error *err);
/* NULL unless the channel is a folder. */
const char *conda_channel_folder(const struct conda_channel *channel);
void conda_channel_clear(struct conda_channel *channel);

must_check int conda_fetch(struct source *source, struct client_fetch *client_fetch, struct error *err);
