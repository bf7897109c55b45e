/* Collects errors when working on several items, so that one failure does not stop the rest. */
#pragma once

#include "base/error.h"
#include "base/report.h"

/* The last failure is left in `err`. Earlier ones are passed to the reporter. */
struct failures {
	struct reporter *reporter;
	struct error *err;
	bool any;
};

static inline void failures_add(struct failures *failures, const struct error *failure)
{
	if (failures->any)
		report(failures->reporter, "%s", failures->err->message);
	*failures->err = *failure;
	failures->any = true;
}
