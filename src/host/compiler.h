/* The host compilers of this machine, and which of them a toolkit accepts. */
#pragma once

#include "host/compat.h"
#include "select/prefix.h"

#define HOST_CONFIG_HEADER "include/crt/host_config.h"
/* NVIDIA's own nvcc, in a prefix whose bin/nvcc is the launcher that names a host compiler. */
#define COMPILER_REAL_NVCC "bin/nvcc.real"

struct compiler {
	char *path;
	bool is_clang;
	int major;
	int library_major; /* of the libstdc++ that it uses; 0 if it is not known */
};

/* Inclusive majors; 0 is no limit. */
struct compiler_limits {
	int gcc_min, gcc_max, clang_min, clang_max;
};

/* The toolkit's own host_config.h, which may be NULL, is the authority; the tables add what it lets through
 * wrongly. */
struct compiler_limits compiler_limits_of(struct version cuda, const char *host_config);
bool compiler_fits(const struct compiler *compiler, const struct compiler_limits *limits);
/* Asks a compiler, given by path or by name, what it is. */
must_check int compiler_probe(const char *name, struct compiler *compiler, struct error *err);
/* Probes a compiler, and refuses one that does not fit. */
must_check int compiler_require(const char *name, const struct compiler_limits *limits,
				struct compiler *compiler, struct error *err);
/* Whether plain nvcc, which runs gcc and g++ from PATH, gets one that fits. If not, `why` says so. */
bool compiler_default_fits(const struct compiler_limits *limits, struct error *why);
/* The newest g++ that fits, else the newest clang++. Leaves `found` empty if there is none. */
void compiler_search(const struct compiler_limits *limits, struct compiler *found);
/* Whether this prefix names its compiler in nvcc.profile, as cudaenv once did. Laying it out again mends it.
 */
bool compiler_wiring_is_outdated(const char *folder);
/* Whether the compiler that this prefix's nvcc runs fits. If not, ERROR_CHECK with what to install. */
must_check int compiler_check_prefix(const struct prefix *prefix, struct error *err);
/* Refuses, before any download, a value of --host-compiler that names no compiler. */
must_check int compiler_check_named(const char *name, struct error *err);
void compiler_clear(struct compiler *compiler);
