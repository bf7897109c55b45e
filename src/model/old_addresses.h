/* Receipts from before the addresses of sources were private hold their paths, which may contain secrets. */
#pragma once

#include "model/plan.h"

/*
 * Cuts every base in a plan down to its scheme and host, and adds the bases that this changed to `removed`.
 */
void plan_redact_addresses(struct plan *plan, struct strv *removed);
