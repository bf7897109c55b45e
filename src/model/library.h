/*
 * The libraries, such as cuDNN, that are versioned separately from the toolkit. The table is in C and not in
 * share/, because the hook reads it. Their names in each source are in share/components.tsv.
 */
#pragma once

#include "base/version.h"

/* cuDNN is first and the rest are alphabetical, which is their order in a prefix's name. */
enum {
	LIBRARY_CUDNN,
	LIBRARY_COUNT = 9
};

/* The signature of the function that returns a library's version. */
enum version_call {
	CALL_PROPERTY, /* int f(int which, int *part) */
	CALL_RETURNS,  /* int f(void): major, minor and patch as decimal digits */
	CALL_FILLS,    /* int f(void *out): the same number, at the start of `out` */
	CALL_PARTS,    /* void f(int *major, int *minor, int *patch) */
};

struct library {
	const char *name; /* in a spec, and the folder of its manifests */
	const char *title;
	const char *component;
	const char *headers;   /* a glob below include/ */
	const char *macros;    /* spellings, with '%' for MAJOR, MINOR and PATCH */
	const char *shared;    /* its main library, without ".so" */
	const char *files;     /* patterns for the paths of all its files */
	const char *variables; /* NAME for the prefix, or NAME=FOLDER below it */
	const char *version_function;
	enum version_call version_call;
	bool always_named; /* it is never added to a prefix in place */
	bool is_bundle;    /* the header has the version of one part, not of the release */
	/* NVIDIA's manifests list conflicting hashes for the same file, so other sources are asked first. */
	bool manifests_last;
	const char *download; /* where to get one that no source has; may be NULL */
};

extern const struct library library_table[LIBRARY_COUNT];

#define library_each(index) for (int index = 0; index < LIBRARY_COUNT; index++)

/* The row of a name in any letter case, or of a component; -1 if there is none. */
int library_find(const char *name);
