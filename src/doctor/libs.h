/* Which CUDA libraries a program will load, and what is missing or mixed among them. */
#pragma once

#include "host/loader.h"
#include "host/soname.h"
#include "model/finding.h"
#include "select/prefix.h"

must_check int libs_judge(const struct load_order *order, const struct roots *roots,
			  struct reporter *reporter, struct findings *findings, struct error *err);
/* Adds a finding if the file name of `path` claims another version than its `soname`. */
void libs_check_soname(const char *path, const char *soname, struct findings *findings);
/* Whether it is a toolkit's folder of stub libraries, or a link to one. */
bool libs_is_stubs_folder(const char *folder);
