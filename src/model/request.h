/*
 * What the user asked for. Options, a pin, a lock and a receipt each give a request, and plans are derived
 * from it, never the other way round. contents.h works out which components it means.
 */
#pragma once

#include "model/component.h"
#include "model/spec.h"

/* Each profile includes those before it. The profile "runtime" is separate, and can be combined with any. */
enum profile {
	PROFILE_NONE,
	PROFILE_COMPILER,
	PROFILE_DEFAULT,
	PROFILE_FULL,
};

struct request {
	struct spec spec;
	enum profile profile;
	bool runtime, with_static;
	/*
	 * These two lists have only names and options. A library is requested as `libraries_only`, and gets
	 * its headers whenever the toolkit gets its own.
	 */
	struct components with;    /* a release that lacks one is an error */
	struct components implied; /* installed if the release has them; never stored */
	struct strv without;
};

/* PROFILE_NONE for other words. */
enum profile profile_of(const char *name);
must_check int request_set_profile(struct request *request, const char *name, struct error *err);
bool request_has_profile(const struct request *request);
/* Whether it asks for more than its spec. */
bool request_has_contents(const struct request *request);
/* Adds a name to `list`, or widens the options that it has there. */
void request_wish(struct components *list, const char *name, bool libraries_only, bool with_static);

/* Writes the lines that start with "request". A lock leaves out the spec, because its pin holds that. */
void request_write(struct strbuf *out, const struct request *request, bool with_spec, char separator);
/* Reads the fields that follow "request"; false if they are not ones that request_write writes. */
bool request_read_line(struct request *request, char *const *fields);

void request_copy(struct request *to, const struct request *from);
void request_clear(struct request *request);
