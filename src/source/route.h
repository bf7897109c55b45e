/*
 * Which source an archive is fetched from. Its hash is known, so any source that has an identical file can be
 * used, and each is tried in turn. A mirror may also have copies of what a client would fetch.
 */
#pragma once

#include "source/source.h"

struct routes {
	struct sources *sources;
	struct strv closed; /* addresses that have failed, and mirrors that have no copies */
};

/*
 * `address` is a URL with any credentials, or a path; it stays NULL if a client is to fetch the archive.
 * `shown` is the URL for messages.
 */
must_check int routes_address(const struct routes *routes, const struct component *archive, char **address,
			      char **shown, struct error *err);
/* After a failed download: marks its address as failed, and says whether another is worth trying. */
bool routes_give_up(struct routes *routes, const struct component *archive, const struct error *failure);
void routes_clear(struct routes *routes);
