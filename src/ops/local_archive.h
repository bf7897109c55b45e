/* Inspects a local archive, once it is in the store, to find which CUDA version and processor it is for. */
#pragma once

#include "model/plan.h"
#include "ops/workspace.h"
#include "store/store.h"

must_check int local_archive_open(const struct workspace *workspace, const struct plan *plan,
				  const struct component *component, struct store_entry *entry,
				  struct error *err);
/* The first regular file whose path matches, or NULL. */
char *local_archive_find_file(const struct store_entry *entry, const char *patterns);
must_check int local_archive_check_processor(const struct store_entry *entry, const char *shown,
					     const struct plan *plan, struct error *err);
/* Refuses a library for another CUDA or processor than the plan's. */
must_check int local_archive_check_fit(const struct workspace *workspace, const struct plan *plan,
				       const struct component *component, const struct store_entry *entry,
				       struct error *err);
/*
 * The version after "cuda" in a name such as cudnn-linux-x86_64-8.9.7.29_cuda12-archive or libcudnn9-cuda-12.
 */
struct version local_archive_cuda_in_name(const char *name);
/* Replaces `known` with `other` if that is a more precise form of it, such as 12.4 for 12. */
void local_archive_refine(struct version *known, struct version other);
