/*
 * Downloading a g++ into cudaenv's own folder, without root access.
 *
 * The result is compilers/gxx-MAJOR-ORIGIN with bin/g++-MAJOR and bin/gcc-MAJOR. It uses the system's C
 * library, headers and linker. Programs are linked against the system's shared libraries and get no run path
 * into the folder, so they still start after it is removed.
 */
#pragma once

#include "base/report.h"
#include "select/compiler_probe.h"

struct compiler_download {
	const struct compiler_limits *limits;
	struct reporter *reporter;
	const char *channel; /* for conda; NULL for conda-forge */
	const char *work;    /* an empty folder for temporary files */

	/* Set by a successful fetch. */
	int major;
	char *tree; /* below `work`: the compiler, which works wherever it is moved */
};

typedef int compiler_fetcher(struct compiler_download *download, struct error *err);

/* Each fails with ERROR_UNREACHABLE if its package manager is not installed. */
must_check compiler_fetcher host_compiler_from_apt, host_compiler_from_conda;
void compiler_download_clear(struct compiler_download *download);

/* Helpers that the apt and conda downloads share. */

/* Debian's name for this architecture's folders, such as "x86_64-linux-gnu". */
char *host_compiler_multiarch(void);
/* Whether the system has the C library's headers, an assembler and a linker. */
bool host_compiler_system_can_link(void);
/* The newest major version of g++ whose programs run on the system's libstdc++; 0 if it has none. */
int host_compiler_runtime_major(void);
/*
 * Points libstdc++.so, libgomp.so and the like in gcc's own folders below `tree` at the system's libraries.
 * Where the system has none that is new enough, removes the link, so that the static library is used.
 */
must_check int host_compiler_link_runtime(const char *tree, int major, struct error *err);
