/* Which part of CUDA has a header, library, CMake target, program or symbol. share/providers.tsv says. */
#pragma once

#include "base/data.h"
#include "base/error.h"
#include "host/soname.h"
#include "model/library.h"

struct provider_glob {
	char *text;
	size_t plain; /* the length of the text before its first wildcard */
	const struct strv *row;
};

struct providers {
	struct table table, components;
	VEC(struct provider_glob);
};

struct provided {
	const char *kind; /* header, library, link, cmake, program, symbol or package */
	const char *part, *title, *witness, *link;
	struct range range;     /* the toolkits that have it */
	struct version version; /* the major of a library with versions of its own, if the name shows it */
	struct short_text file; /* the exact file, if the name shows it; else "" */
	bool is_static;
	bool is_optional; /* a component that the default profile lacks */
	bool is_library;  /* it has its own versions, like cuDNN */
};

void providers_init(struct providers *providers);
/* Whether `name`, as a log spells it, is CUDA's. */
bool providers_know(const struct providers *providers, const char *name);
bool providers_find(const struct providers *providers, const char *name, struct provided *found);
void providers_clear(struct providers *providers);
