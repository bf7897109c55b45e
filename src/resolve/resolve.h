/*
 * Turns a request into a new plan, or an error. It keeps the archives that it is given wherever they fit, and
 * asks the sources only for the rest. It installs nothing, but sources may cache what they fetch and report
 * their progress.
 */
#pragma once

#include "choose/machine.h"
#include "model/contents.h"
#include "source/source.h"

struct problem {
	const struct request *request;
	/*
	 * The archives to keep; may be NULL. If it has a `cuda`, that fixes the release, and its request
	 * shows what the sources were asked for before. A library version with no archive is only a
	 * preference.
	 */
	const struct plan *held;
	struct sources *sources;
	const struct platform *platform; /* NULL: that of `held`, or this machine's */
	struct machine *machine;         /* libraries are chosen to fit it; NULL takes the newest */
	const struct strv *borrowed;     /* the components that the base of `held` has; may be NULL */
	bool upgrade;                    /* replace what `held` has if a source has something newer */
	bool fills_profile;              /* ask again for what earlier sources left out of the profile */
	bool toolkit_only;               /* skip the libraries */
	bool compat_if_needed;           /* add forward compatibility if this machine needs and supports it */
};

/* The plan meets the request. Anything the user should know about the choices is added to `notes`. */
must_check int resolve(const struct problem *problem, struct plan *plan, struct strv *notes,
		       struct error *err);
/* Whether the plan may lack the component only because its sources did, although the release has it. */
bool resolve_may_have_left_out(const struct table *catalog, const struct plan *plan, const char *name);
