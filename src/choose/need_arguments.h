/* Parses needs that are given as command-line arguments. */
#pragma once

#include "project/project.h"

/* Each is a requirement such as "torch>=2.4", a project's file or folder, or the path of a program. */
must_check int need_read(const struct strv *texts, struct project *project, struct error *err);
