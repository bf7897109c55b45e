/*
 * Folders of modulefiles, kept in sync with the installed prefixes. DATA/module-folders has a line for each:
 * its options, a tab, and its path. A module that someone has edited is neither replaced nor removed.
 */
#pragma once

#include "ops/module_text.h"

/* Writes `folder`/cuda/NAME for each prefix, adds those paths to `written`, and removes outdated modules. */
must_check int modulefiles_write(const char *folder, struct module_options options, const struct roots *roots,
				 struct reporter *reporter, struct strv *written, struct error *err);
/* Makes modulefiles_refresh update this folder from now on. The caller holds the lock. */
must_check int modulefiles_remember(const char *root, const char *folder, struct module_options options,
				    struct error *err);
/* Updates the remembered folders that still exist. A failure is a warning. */
void modulefiles_refresh(const struct roots *roots, struct reporter *reporter);
bool modulefiles_exist(const char *root);
