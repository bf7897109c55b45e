/* This machine's driver and GPUs, as far as they decide versions. The driver is asked once, if at all. */
#pragma once

#include "host/compat.h"
#include "model/plan.h"

struct machine {
	bool known; /* `driver` is filled in */
	struct driver driver;
	struct compat compat;
};

must_check int machine_ask(struct machine *machine, struct error *err);
/* The gcc that the system's libstdc++ is of; 0 if that is not known. */
int machine_libstdcxx(void);
/* Adds a sentence for each part of the plan that this machine cannot run. */
must_check int machine_misfits(struct machine *machine, const struct plan *plan, struct strv *misfits,
			       struct error *err);
/* Whether the driver is older than the toolkit, and admits the compat libraries that would mend that. */
bool machine_needs_compat(struct version cuda);
void machine_clear(struct machine *machine);
