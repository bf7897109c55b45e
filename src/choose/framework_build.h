/* Which build of a framework this machine runs, and the command that installs it. */
#pragma once

#include "host/compat.h"
#include "project/installed.h"

struct replacement {
	char *title; /* "torch 2.9 for CUDA 12.6"; NULL if no build runs here */
	char *command;
};

/*
 * Takes the release nearest to `release`, or the newest if that is empty. `installed` may be NULL; with it,
 * the command is that of the environment's own package manager, and the build that it has is passed over.
 */
void framework_build_find(struct replacement *replacement, const struct installed *installed,
			  const char *framework, struct version release, const struct driver *driver);
/* The same for torch, always from PyTorch's own index: for Windows, PyPI has only the build for the CPU. */
void framework_build_find_torch(struct replacement *replacement, const struct installed *installed,
				struct version release, const struct driver *driver);
void replacement_clear(struct replacement *replacement);
/* How the environment's packages are changed: "python3 -m pip" or "uv pip". */
char *framework_build_installer(const struct installed *installed);
