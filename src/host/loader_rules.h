/*
 * Where this machine's dynamic loader looks. That differs with the distribution, the release of glibc and the
 * processor, so the loader itself is asked.
 */
#pragma once

#include "base/error.h"
#include "base/strv.h"

struct loader_rules {
	struct strv subfolders; /* tried in each folder, in order: "/glibc-hwcaps/x86-64-v3", and last "" */
	struct strv defaults;   /* the folders that are tried last, with their subfolders spelt out */
	struct strv cache;      /* the lines of ldconfig -p: "libz.so.1 (libc6,x86-64) => /lib/libz.so.1" */
	char *lib, *platform;   /* what $LIB and $PLATFORM stand for; NULL if the loader does not say */
};

must_check int loader_rules_init(struct loader_rules *rules, struct error *err);
/* `text` with $ORIGIN, $LIB and $PLATFORM replaced. */
char *loader_rules_expand(const struct loader_rules *rules, const char *text, const char *origin);
void loader_rules_clear(struct loader_rules *rules);
