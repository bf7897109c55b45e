/* Finding the known errors in a log of any size. */
#pragma once

#include "base/data.h"
#include "base/error.h"

struct sighting {
	const struct strv *row; /* of errors.tsv */
	char *before, *after;   /* the line on each side of the text that was found, cut short */
};

struct sightings {
	VEC(struct sighting);
};

void log_scan_text(const struct table *errors, const char *text, size_t len, struct sightings *found);
must_check int log_scan(const struct table *errors, int fd, struct sightings *found, struct error *err);
void sightings_release(struct sightings *found);
