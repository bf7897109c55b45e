/* What users type to mean a prefix: a name, "system", or a version with any libraries. */
#pragma once

#include "base/error.h"
#include "model/library.h"

enum spec_kind {
	SPEC_VERSION,
	SPEC_NAME,
	SPEC_SYSTEM,
};

enum {
	LONGEST_NAME = 64 /* for a name that the user chooses */
};

struct spec {
	enum spec_kind kind;
	struct version cuda; /* empty: latest */
	struct {
		bool wanted;
		struct version version; /* empty: any */
	} libraries[LIBRARY_COUNT];
	char text[320]; /* the one spelling that cudaenv writes; safe in a path and in any shell */
};

must_check int spec_parse(const char *text, struct spec *spec, struct error *err);
/* A library with an optional version, such as nccl, nccl2.21 or nccl=2.21: its row, or -1. */
int spec_parse_library(const char *text, struct version *version);
/* The spec that names exactly this pair; `cudnn` is empty without one. */
struct spec spec_of(struct version cuda, struct version cudnn);
struct spec spec_of_name(const char *name);
/* These three do not change the text of a SPEC_NAME. */
void spec_set_cuda(struct spec *spec, struct version cuda);
void spec_want(struct spec *spec, int library, struct version version);
void spec_drop(struct spec *spec, int library);
/* `spec` with the libraries of `added` too. A version that `added` gives replaces the one in `spec`. */
struct spec spec_with_libraries(struct spec spec, const struct spec *added);
/* Whether the spec allows these library versions, which are indexed like library_table. */
bool spec_admits_libraries(const struct spec *spec, const struct version *versions);
/* Whether this is a name that cudaenv chose, for a prefix that may match. */
bool spec_admits_name(const struct spec *spec, const char *name);
/* Whether it is such a name, for a prefix that cannot match. */
bool spec_excludes_name(const struct spec *spec, const char *name);
/* Refuses, for --name, what reads as a spec or could not be a folder's name. */
must_check int spec_check_name(const char *name, struct error *err);
