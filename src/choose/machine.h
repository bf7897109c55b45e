/* The driver and GPUs that a toolkit is chosen for. The driver is probed at most once. */
#pragma once

#include "host/compat.h"
#include "model/plan.h"

struct machine {
	const char *gpus; /* optional: a --gpu list, used instead of the machine's own GPUs */
	bool is_here;     /* `driver` describes this machine, and not one that a log or a test describes */
	struct driver driver;
	struct compat compat;
};

/* Probes this machine, unless that has been done. */
must_check int machine_ask(struct machine *machine, struct error *err);
/* Whether the kernel module is older than the toolkit, and supports NVIDIA's forward compatibility for it. */
bool machine_needs_compat(struct version cuda);
/*
 * Whether the kernel module is so old that no program built with that toolkit runs without forward
 * compatibility.
 */
bool machine_requires_compat(struct version cuda);
/* Adds a sentence for each part of the plan that this machine cannot run. */
must_check int machine_misfits(struct machine *machine, const struct plan *plan, struct strv *misfits,
			       struct error *err);
/* The gcc version that the system's libstdc++ belongs to; 0 if that is not known. */
int machine_libstdcxx(void);
void machine_clear(struct machine *machine);
