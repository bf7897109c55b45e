/* Which build of a framework a machine can run, and the command that installs it. */
#pragma once

#include "choose/machine.h"
#include "model/finding.h"
#include "project/installed.h"

struct replacement {
	char *title; /* "torch 2.9 for CUDA 12.6"; NULL if no build runs on the machine */
	char *command;
};

/*
 * Picks the release nearest to `release`, or the newest if that is empty. The command is for the package
 * manager of `installed`, and the build that is installed there is skipped. PyPI's torch for Windows has no
 * CUDA, so `avoids_pypi` names PyTorch's own index for every build.
 */
void framework_build_find(struct replacement *replacement, const struct machine *machine,
			  const struct installed *installed, const char *framework, struct version release,
			  bool avoids_pypi);
void replacement_clear(struct replacement *replacement);
/* Warns of each framework whose installed or default build cannot run on the machine, or be compiled against
 * with `cuda`. */
void framework_builds_check(const struct machine *machine, const struct needs *needs, struct version cuda,
			    struct findings *findings);

/* The command that changes the environment's packages: "python3 -m pip" or "uv pip". */
char *framework_build_installer(const struct installed *installed);
