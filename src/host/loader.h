/* Which files the dynamic loader will pick for a program, worked out as ld.so(8) describes, without running
 * it. */
#pragma once

#include "host/elf.h"

struct loaded {
	char *name; /* as it was asked for */
	char *path; /* NULL if it is not found */
	/* "LD_PRELOAD", "ld.so.preload", "RPATH", "LD_LIBRARY_PATH", "RUNPATH", "ld.so.cache", "default
	 * path", "path" */
	const char *rule;
	bool damaged;  /* `path` is not a library, and the loader gives up there */
	size_t parent; /* the index of what needs it */
	struct elf elf;
};

/* The program itself, then its libraries in the order of loading. */
struct load_order {
	VEC(struct loaded);
};

must_check int loader_trace(const char *program, struct load_order *order, struct error *err);
void loaded_clear(struct loaded *library);
void load_order_clear(struct load_order *order);
/* ldconfig, which is often not on an ordinary user's PATH. */
char *loader_ldconfig(void);
