/* What a host compiler is, and whether a toolkit accepts it. */
#pragma once

#include "base/error.h"

#define HOST_CONFIG_HEADER "include/crt/host_config.h"

struct compiler {
	char *path;
	bool is_clang;
	bool is_cross; /* it builds for another processor or operating system */
	int major;
	int library_major; /* of the libstdc++ that it uses; 0 if it is not known */
};

/* Inclusive major versions; 0 is no limit. */
struct compiler_limits {
	int gcc_min, gcc_max, clang_min, clang_max;
};

/* The upper limits that the text of a toolkit's host_config.h enforces. It may be NULL. */
struct compiler_limits compiler_limits_in_header(const char *host_config);
bool compiler_fits(const struct compiler *compiler, const struct compiler_limits *limits);
/* Runs a compiler, given by path or by name, to learn its kind and version. */
must_check int compiler_probe(const char *name, struct compiler *compiler, struct error *err);
/* Probes a compiler, and refuses one that does not fit. */
must_check int compiler_require(const char *name, const struct compiler_limits *limits,
				struct compiler *compiler, struct error *err);
void compiler_clear(struct compiler *compiler);
