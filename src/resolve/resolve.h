/*
 * From a request to a new plan, or an error. It keeps the archives that it is given wherever they serve, and
 * asks the sources only for the rest. It opens no root, writes nothing and prints nothing.
 */
#pragma once

#include "choose/machine.h"
#include "model/contents.h"
#include "source/source.h"

struct problem {
	const struct request *request;
	/* The archives to keep; may be NULL. With a `cuda` it fixes the release, and its request tells what
	 * has been asked of the sources before. A library's version with no archive is a preference. */
	const struct plan *held;
	struct sources *sources;
	const struct platform *platform; /* NULL: that of `held`, or this machine's */
	struct machine *machine;         /* libraries are chosen to fit it; NULL takes the newest */
	const struct strv *borrowed;     /* the components that the base of `held` has; may be NULL */
	bool upgrade;                    /* `held` yields wherever a source has something newer */
	bool fills_profile;              /* ask again for what earlier sources left out of the profile */
	bool toolkit_only;               /* pass over the libraries */
	bool compat_if_needed;           /* add forward compatibility if this machine needs and admits it */
};

/* The plan meets the request. `notes` gains what the user should know of the choices. */
must_check int resolve(const struct problem *problem, struct plan *plan, struct strv *notes,
		       struct error *err);
/* Whether a plan that lacks the component may owe that to its sources, and not to the release. */
bool resolve_may_have_left_out(const struct table *catalog, const struct plan *plan, const char *name);
