/*
 * The versions that English text asks for: "requires CUDA >= 11.8", "tested with PyTorch 2.1 and CUDA 12.1".
 * This is a heuristic, so a statement never overrides a pin, and it is dropped if it does not fit.
 */
#pragma once

#include "project/reader.h"

struct statement {
	bool is_torch; /* otherwise it is about CUDA */
	struct range versions;
	int line, section;
};

/* Any further ones are dropped. */
struct statements {
	struct statement items[64];
	size_t len;
};

/* Adds what one sentence of a README says. */
void statements_scan(struct statements *statements, const char *sentence, int line, int section);
/* Adds the limits in a build's error message. "CUDA 11.8 is required" is a minimum there. */
void statements_scan_error(struct statements *statements, const char *message, int line);
void statements_add_cuda(struct statements *statements, struct range cuda, int line, int section);
/* Adds them to the project. */
must_check int statements_settle(const struct reading *file, const struct statements *statements);
