/* Choosing the compiler that a prefix's nvcc runs. */
#pragma once

#include "model/receipt.h"
#include "ops/workspace.h"

/* Marks a folder in DATA/compilers as complete. gc deletes this file first. */
#define COMPILER_WHOLE_MARK ".cudaenv-whole"

struct compiler_choice {
	const char *asked; /* a path, a name, "auto", "system" or "conda"; may be NULL */
	bool afresh;       /* prefer the system's default to an earlier automatic choice that still fits */
	bool offline;
	const char *channel; /* for conda; NULL for conda-forge */
	const char *tree;    /* a stand-alone tree, which keeps a downloaded compiler in itself; else NULL */
};

/*
 * Sets `receipt->host_compiler`, and downloads a compiler if no installed one fits. Finding none is not an
 * error, because the prefix is still useful without one. A receipt whose compiler is "named" but NULL records
 * that --host-compiler system has forbidden the download.
 */
must_check int host_compiler_choose(const struct workspace *workspace, const struct compiler_choice *choice,
				    const char *host_config, struct receipt *receipt, struct error *err);
