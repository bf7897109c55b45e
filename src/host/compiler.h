/* The host compilers of this machine, and which of them a toolkit accepts. */
#pragma once

#include "host/compat.h"
#include "select/compiler_probe.h"
#include "select/prefix.h"

/* NVIDIA's own nvcc, in a prefix whose bin/nvcc is cudaenv's launcher. */
#define COMPILER_REAL_NVCC "bin/nvcc.real"

/* The toolkit's host_config.h, which may be NULL, decides. The tables add compilers that pass its check and
 * then fail. */
struct compiler_limits compiler_limits_of(struct version cuda, const char *host_config);
/* Whether plain nvcc, which runs gcc and g++ from PATH, gets one that fits. If not, `why` says so. */
bool compiler_default_fits(const struct compiler_limits *limits, struct error *why);
/* The newest g++ that fits, else the newest clang++. Leaves `found` empty if there is none. */
void compiler_search(const struct compiler_limits *limits, struct compiler *found);
/* Whether this prefix names its compiler in nvcc.profile, as older releases did. `repair` fixes that. */
bool compiler_wiring_is_outdated(const char *folder);
/* Whether the compiler that this prefix's nvcc runs fits. If not, ERROR_CHECK with what to install. */
must_check int compiler_check_prefix(const struct prefix *prefix, struct error *err);
/* Refuses, before any download, a value of --host-compiler that names no compiler. */
must_check int compiler_check_named(const char *name, struct error *err);
